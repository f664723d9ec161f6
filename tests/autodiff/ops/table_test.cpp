// Walks the table of operations, so that a new one cannot go unchecked.
#include "autodiff/ops/op_examples.hpp"
#include "engine/op.hpp"
#include "support/instruction_sets.hpp"
#include "support/tensors.hpp"

using namespace support;

namespace {

using Function = std::function<Tensor(const Params&)>;

/// Operands that broadcast against each other, are positive, and keep clear of ties.
Params operands(sb::DType dtype) {
  const Tensor jitter = 0.01 * sb::Random(3).uniform({3, 11});
  const Array grid = xt::arange<double>(11) / 10;
  return {{"a", cast(0.35 + grid + jitter, dtype)},
          {"b", cast(Tensor(1.42 - grid), dtype)},
          {"c", cast(sb::expand_dims(Array{0.58, 0.79, 1.09}, 1), dtype)}};
}

Tensor apply_elementwise(const sb::Op& op, const Params& p) {
  switch (op.arity) {
    case 1:
      return sb::detail::apply(op, p["a"]);
    case 2:
      return sb::detail::apply(op, p["a"], p["b"]);
    default:
      return sb::detail::apply(op, p["a"], p["b"], p["c"]);
  }
}

/// One number that depends on each element in its own way, through adjoints that are not 1.
Tensor weighed(const Tensor& result) {
  const sb::DType dtype = is_floating(result.dtype()) ? result.dtype() : sb::DType::float64;
  return sum(sin(result) * (0.5 + sb::Random(5).uniform(result.shape(), dtype)));
}

Function objective_for(const sb::Op& op) {
  if (op_examples().contains(op.name)) {
    return [&op](const Params& p) { return weighed(op_examples().at(op.name)(p)); };
  }
  BOOST_TEST_REQUIRE((op.kind == sb::detail::OpKind::map), "add an example of " << op.name);
  return [&op](const Params& p) { return weighed(apply_elementwise(op, p)); };
}

void check_every_op(const std::function<Function(Function)>& transform, sb::DType dtype) {
  BOOST_TEST_REQUIRE(sb::detail::op_table().size() > 40);
  for (const sb::Op* op : sb::detail::op_table()) {
    const auto check = sb::check_gradient(transform(objective_for(*op)), operands(dtype));
    BOOST_TEST((check.verdict == sb::Verdict::pass), op->name << ": " << check);
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(op_table)

BOOST_AUTO_TEST_CASE(every_op_passes_the_gradient_check) {
  on_each_instruction_set([] {
    check_every_op(std::identity(), sb::DType::float64);
    check_every_op(std::identity(), sb::DType::float32);
  });
}

BOOST_AUTO_TEST_CASE(every_op_passes_it_in_the_reference_engine) {
  const sb::EngineScope scope(sb::Engine::reference);
  check_every_op(std::identity(), sb::DType::float64);
}

BOOST_AUTO_TEST_CASE(the_gradient_of_every_op_passes_it_too) {
  const auto gradient_of = [](const Function& objective) -> Function {
    return [objective](const Params& p) {
      const Params gradient = sb::grad(objective, p);
      return weighed(gradient["a"]) + weighed(gradient["b"]) + weighed(gradient["c"]);
    };
  };
  check_every_op(gradient_of, sb::DType::float64);
}

BOOST_AUTO_TEST_CASE(scalars_agree_with_tensors_at_first_and_second_order) {
  for (const sb::Op* op : sb::detail::op_table()) {
    if (op->kind != sb::detail::OpKind::map) {
      continue;
    }
    // Some operations need a whole number, or more than 1, as their first operand.
    const Array inside{0.7, 1.3, 0.4};
    const bool is_inside = !isnan(sb::detail::apply_to_scalars(*op, 0.7, 1.3, 0.4));
    const Array point = is_inside ? inside : Array{2, 1.3, 0.4};
    const auto on_tensors = [&](const Tensor& x) {
      return sin(cast<double>(apply_elementwise(*op, {{"a", x[0]}, {"b", x[1]}, {"c", x[2]}})));
    };
    const auto on_scalars = [&](const Tensor& x) {
      return sin(sb::detail::apply_to_scalars(*op, x(0), x(1), x(2)));
    };
    BOOST_TEST_CONTEXT(op->name) {
      BOOST_TEST(near(on_scalars(point), on_tensors(point), 1e-13));
      BOOST_TEST(near(sb::grad(on_scalars, point), sb::grad(on_tensors, point), 1e-12, 1e-3));
      BOOST_TEST(near(sb::hessian(on_scalars, point), sb::hessian(on_tensors, point), 1e-12, 1e-3));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
