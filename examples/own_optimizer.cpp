// An optimizer of your own: Lion, which steps by the sign of a running mean of the gradient.
#include <switchback/switchback.hpp>

namespace sb = switchback;

struct Lion {
  std::vector<double> mean;

  void direction(const sb::Iterate& at, std::span<double> p) {
    mean.resize(p.size());
    for (std::size_t i = 0; i < p.size(); ++i) {
      p[i] = -sb::sign(0.9 * mean[i] + 0.1 * at.gradient[i]);
      mean[i] = 0.99 * mean[i] + 0.01 * at.gradient[i];
    }
  }

  void state(sb::Archive& archive) { archive.per_element("mean", mean); }  // for checkpoints
};

int main() {
  const auto loss = [](const sb::Tensor& x) { return square(x[0] - 3) + 10 * square(x[1] + 1); };
  const sb::Method lion{Lion{}, sb::ExponentialDecay{.initial = 0.1, .factor = 0.99}};
  fmt::print("{}\n", sb::minimize(loss, xt::xarray<double>{0, 0}, lion));
}
