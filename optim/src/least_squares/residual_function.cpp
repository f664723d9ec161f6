#include "least_squares/residual_function.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <switchback/autodiff.hpp>

namespace switchback::detail {

namespace {

Tensor total(const AnyLoss& loss, const Tensor& residuals) {
  const Tensor squares = square(cast<double>(residuals));
  const Tensor terms = loss ? loss(squares) : squares;
  if (terms.shape() != squares.shape()) {
    throw Error(fmt::format(
        "the loss turned squared residuals of shape {} into shape {}. Return a term for each.",
        squares.shape(), terms.shape()));
  }
  return sum(terms);
}

Tensor joined(Blocks blocks) {
  for (Tensor& block : blocks) {
    block = reshape(cast<double>(block), {-1});
  }
  return concatenate(blocks);
}

void require_jacobian_shape(const Tensor& jacobian, std::size_t rows, std::size_t columns) {
  const bool is_transposed =
      rows != columns && std::min(rows, columns) > 1 && jacobian.shape() == Shape{columns, rows};
  if (is_transposed || jacobian.size() != rows * columns) {
    throw ShapeError(fmt::format(
        "the Jacobian's shape is {}, but must be {}, with a row for each residual and a column for "
        "each parameter",
        jacobian.shape(), Shape{rows, columns}));
  }
}

}  // namespace

ResidualFunction::ResidualFunction(ResidualProblem problem)
    : problem_(std::move(problem)),
      layout_(problem_.start.values()),
      recorded_{.start = problem_.start} {
  recorded_.recorded = [function = problem_.recorded ? problem_.recorded : BlockFunction(joined)](
                           Blocks blocks, Rows /*rows*/) { return function(std::move(blocks)); };
  if (problem_.start.has_constraints()) {
    space_.emplace(recorded_);
  }
}

Problem ResidualFunction::sum_of(const AnyLoss& loss) {
  Problem sum{.start = problem_.start};
  if (problem_.recorded) {
    sum.recorded = [this, loss](Blocks blocks, Rows /*rows*/) {
      return total(loss, problem_.recorded(std::move(blocks)));
    };
    return sum;
  }
  sum.value = [this, loss](View x, Rows /*rows*/) { return total(loss, call(x)).item(); };
  sum.objective = [this, loss](View x, Rows /*rows*/, std::span<double> gradient) {
    const Linearization& here = by_hand(x);
    const auto [value, adjoints] =
        value_and_grad([&](const Tensor& r) { return total(loss, r); }, here.values);
    read_elements(matmul(adjoints, here.jacobian), gradient);
    return value.item();
  };
  return sum;
}

Tensor ResidualFunction::values(View natural) const {
  try {
    return std::isnan(largest(natural)) ? zeros({0}) : call(natural);
  } catch (const DomainError&) {
    return zeros({0});
  }
}

const Params& ResidualFunction::start() const {
  return space_ ? space_->problem().start : problem_.start;
}

Vector ResidualFunction::natural(View x) const {
  return space_ ? space_->natural(x) : Vector(x.begin(), x.end());
}

Linearization ResidualFunction::linearize(View x) {
  const auto recorded_slopes = [&] {
    const Blocks blocks = BlockLayout(start().values()).split(x);
    return cast<double>(jacobian(in_runs_coordinates(), blocks, {x.size()}));
  };
  if (problem_.recorded) {
    return {call(natural(x)), recorded_slopes()};
  }
  const Linearization& here = by_hand(natural(x));
  return space_ ? Linearization{here.values, matmul(here.jacobian, recorded_slopes())} : here;
}

Tensor ResidualFunction::call(View natural) const {
  if (!problem_.recorded) {
    return problem_.values(natural);
  }
  const Recording recording;  // with no variables: it only frees the nodes afterwards
  return cast<double>(problem_.recorded(layout_.split(natural)));
}

const Linearization& ResidualFunction::by_hand(View natural) {
  if (!latest_ || !std::ranges::equal(natural, latest_x_)) {
    const Tensor values = call(natural);
    const Tensor jacobian = problem_.jacobian(natural);
    require_jacobian_shape(jacobian, values.size(), natural.size());
    latest_ = {reshape(values, {-1}), reshape(jacobian, {values.size(), natural.size()})};
    latest_x_.assign(natural.begin(), natural.end());
  }
  return *latest_;
}

BlockFunction ResidualFunction::in_runs_coordinates() const {
  return [&problem = space_ ? space_->problem() : recorded_](Blocks blocks) {
    return problem.recorded(std::move(blocks), {});
  };
}

}  // namespace switchback::detail
