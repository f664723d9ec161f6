// A hand-written gradient of logistic regression has a bug. The check finds it and names it.
#include <cmath>
#include <switchback/switchback.hpp>
#include <vector>

namespace sb = switchback;
using Vector = std::vector<double>;

namespace {

struct Student {
  double hours_studied;
  double hours_slept;
  double passed;
};

const std::vector<Student> students{{0.5, 8, 0}, {1.5, 5, 0}, {2, 7.5, 1}, {2.5, 4, 0},
                                    {3, 7, 0},   {4, 6, 1},   {5, 4.5, 1}, {5.5, 8, 1}};
const auto count = static_cast<double>(students.size());
constexpr double penalty = 0.1;

double score(const Vector& w, const Student& student) {
  return w[0] + w[1] * student.hours_studied + w[2] * student.hours_slept;
}

double loss(const Vector& w) {
  double total = 0;
  for (const Student& student : students) {
    const double z = score(w, student);
    total += std::log1p(std::exp(z)) - student.passed * z;
  }
  return total / count + penalty / 2 * (w[1] * w[1] + w[2] * w[2]);
}

// It was right until the penalty was added to the loss.
Vector old_gradient(const Vector& w) {
  Vector gradient(3);
  for (const Student& student : students) {
    const double error = (1 / (1 + std::exp(-score(w, student))) - student.passed) / count;
    gradient[0] += error;
    gradient[1] += error * student.hours_studied;
    gradient[2] += error * student.hours_slept;
  }
  return gradient;
}

Vector new_gradient(const Vector& w) {
  Vector gradient = old_gradient(w);
  gradient[1] += penalty * w[1];
  gradient[2] += penalty * w[2];
  return gradient;
}

}  // namespace

int main() {
  const Vector zeros(3);
  const sb::CheckOptions around{.random_points = 5};
  fmt::print("At zero\n{}\n\n", sb::check_gradient(loss, old_gradient, zeros));
  fmt::print("Around zero\n{}\n\n", sb::check_gradient(loss, old_gradient, zeros, around));

  const auto misled = sb::minimize(sb::with_gradient(loss, old_gradient), zeros);
  fmt::print("A run with this gradient ends as {}.\n\n", misled.status);

  fmt::print("Repaired\n{}\n\n", sb::check_gradient(loss, new_gradient, zeros, around));
  fmt::print("{}\n", sb::minimize(sb::with_gradient(loss, new_gradient), zeros));
}
