#include <fmt/format.h>

#include <algorithm>
#include <switchback/check/check_matrix.hpp>
#include <switchback/ops/join.hpp>
#include <switchback/ops/shape.hpp>

#include "check/inquiry.hpp"
#include "check/witness/differences.hpp"
#include "check/witness/second_differences.hpp"

namespace switchback::detail {

namespace {

using check::Layout;
using check::Vector;
using check::View;

/// Each entry keeps a finding of its own.
constexpr std::size_t most_entries = 10'000'000;

struct Kind {
  std::string_view noun;
  const char* letter;
};

constexpr Kind jacobian_kind{"Jacobian", "J"};
constexpr Kind hessian_kind{"Hessian", "H"};

void require_modest_size(Kind kind, std::size_t rows, std::size_t columns) {
  if (columns > 0 && rows > most_entries / columns) {
    throw Error(fmt::format(
        "a {} of {} by {} has more than the {} entries that can be checked. Check a smaller case.",
        kind.noun, rows, columns, most_entries));
  }
}

/// Whether the leading axes of `shape` hold `rows` elements, or it is one flat vector.
bool is_matrix_of(const Shape& shape, std::size_t rows, std::size_t columns) {
  if (element_count(shape) != rows * columns) {
    return false;
  }
  std::size_t leading = 1;
  for (std::size_t axis = 0; axis < shape.size() && leading < rows; ++axis) {
    leading *= shape[axis];
  }
  return leading == rows || shape.size() == 1 || rows * columns == 0;
}

check::Claims matrix_claims(const FlatArray& matrix, std::size_t rows, std::size_t columns) {
  return [&matrix, rows, columns](View x, std::span<double> slopes) {
    const Tensor claimed = matrix(x);
    if (!is_matrix_of(claimed.shape(), rows, columns)) {
      const bool is_transposed = claimed.shape() == Shape{columns, rows};
      throw ShapeError(fmt::format(
          "its shape is {}, but must be {}, with a row for each output and a column for each "
          "input.{}",
          claimed.shape(), Shape{rows, columns}, is_transposed ? " It may be transposed." : ""));
    }
    read_elements(claimed, slopes);
  };
}

/// Outside the domain any count will do, since the check ends at once.
std::size_t count_outputs(const MatrixSubject& subject) {
  std::size_t count = 1;
  check::stays_in_domain(
      [&] { count = subject.values(Layout(subject.point).flat(subject.point)).size(); });
  return count;
}

GradientCheck check_by_differences(Kind kind, const MatrixSubject& subject, std::size_t rows,
                                   const CheckOptions& options) {
  const Layout inputs(subject.point);
  require_modest_size(kind, rows, inputs.size());
  const auto function = [&](View x, std::span<double> outputs) {
    const Tensor values = subject.values(x);
    if (values.size() != rows) {
      throw Error(
          fmt::format("the function returned {} numbers and then {}. Return the same count "
                      "at each point.",
                      rows, values.size()));
    }
    read_elements(values, outputs);
  };
  check::Differences witness(inputs, Layout(kind.letter, rows, inputs.size()), function,
                             matrix_claims(subject.matrix, rows, inputs.size()));
  return check::hold_inquiry(witness, kind.noun, subject.point, options);
}

/// A Hessian is the Jacobian of the gradient, provided that the gradient is right.
GradientCheck check_after_gradient(const GradientCheck& first_order, const MatrixSubject& subject,
                                   const CheckOptions& options) {
  if (first_order.verdict == Verdict::fail) {
    return first_order;
  }
  GradientCheck second_order =
      check_by_differences(hessian_kind, subject, Layout(subject.point).size(), options);
  const std::size_t evaluations = first_order.evaluations + second_order.evaluations;
  if (second_order && !first_order) {
    second_order = first_order;
    second_order.reason =
        "the Hessian agrees with the gradient. Of the gradient, " + first_order.reason;
  }
  second_order.evaluations = evaluations;
  return second_order;
}

}  // namespace

GradientCheck check_jacobian(const MatrixSubject& subject, const CheckOptions& options) {
  return check_by_differences(jacobian_kind, subject, count_outputs(subject), options);
}

GradientCheck check_hessian(const MatrixSubject& subject, const CheckOptions& options) {
  const Layout inputs(subject.point);
  const std::size_t size = inputs.size();
  const std::size_t outputs = count_outputs(subject);
  if (outputs != 1 && outputs != size) {
    throw Error(
        fmt::format("check_hessian: the function returned {} numbers for {} inputs. Pass the "
                    "objective or its gradient.",
                    outputs, size));
  }
  if (outputs != 1) {
    return check_by_differences(hessian_kind, subject, size, options);
  }
  require_modest_size(hessian_kind, size, size);
  check::SecondDifferences witness(
      inputs, [&](View x) { return plain_number(subject.values(x)); },
      matrix_claims(subject.matrix, size, size));
  return check::hold_inquiry(witness, hessian_kind.noun, subject.point, options);
}

GradientCheck check_hessian(const Subject& first_order, const FlatArray& hessian,
                            const CheckOptions& options) {
  const auto gradient = [&](View x) {
    return Tensor::generate<double>({x.size()}, [&](std::span<double> slopes) {
      static_cast<void>(first_order.value(x));  // some gradients use what it leaves behind
      first_order.gradient(x, slopes);
    });
  };
  return check_after_gradient(check_subject(first_order, options),
                              {first_order.point, gradient, hessian}, options);
}

GradientCheck check_tape_jacobian(const BlockFunction& function, const Params& point,
                                  const CheckOptions& options) {
  const Layout inputs(point);
  const auto values = [&](View x) { return plain_tensor(function(inputs.split(x))); };
  const auto matrix = [&](View x) { return jacobian(function, inputs.split(x), {x.size()}); };
  return check_jacobian({point, values, matrix}, options);
}

GradientCheck check_tape_hessian(const TapeObjective& objective, const Params& point,
                                 const CheckOptions& options) {
  const Flat<Params> flat(point);
  const auto gradient = [&](View x) {
    return Tensor::generate<double>({x.size()}, [&](std::span<double> slopes) {
      static_cast<void>(flat.value_and_grad(objective, x, slopes));
    });
  };
  const auto matrix = [&](View x) {
    return hessian(on_blocks(objective, point), flat.layout().split(x), {x.size()});
  };
  return check_after_gradient(check_tape(objective, point, options), {point, gradient, matrix},
                              options);
}

}  // namespace switchback::detail
