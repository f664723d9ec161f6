// Walks the table of operations, so that a new one cannot go unchecked.
#include <map>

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

/// A use of each operation that is not elementwise. Some appear only in derivatives.
const std::map<std::string_view, Function>& examples() {
  const auto derivative_of = [](Function function) -> Function {
    return [function](const Params& p) {
      return sb::grad([&](const Params& q) { return sum(sin(function(q))); }, p)["a"];
    };
  };
  const Function slice = [](const Params& p) {
    return view(p["a"], xt::range(1, 3), xt::range(9, 0, -2));
  };
  const Function gather = [](const Params& p) { return p["a"][Indices{{2, 0}, {2, -1}}]; };
  static const std::map<std::string_view, Function> table{
      {"identity", derivative_of([](const Params& p) { return p["a"] * p["b"]; })},
      {"detach", [](const Params& p) { return p["a"] + 0 * detach(p["b"]); }},
      {"cast", [](const Params& p) { return cast<double>(p["a"]); }},
      {"broadcast",
       [](const Params& p) {
         return broadcast(p["c"], {2, 3, 4});
       }},
      {"reshape",
       [](const Params& p) {
         return reshape(p["a"], {11, 3});
       }},
      {"transpose", [](const Params& p) { return transpose(p["a"]); }},
      {"slice", slice},
      {"pad", derivative_of(slice)},
      {"gather", gather},
      {"scatter", derivative_of(gather)},
      {"sum", [](const Params& p) { return sum(p["a"], 0); }},
      {"amax", [](const Params& p) { return amax(p["a"] * p["c"], 1); }},
      {"matmul", [](const Params& p) { return matmul(p["c"] * matmul(p["a"], p["b"]), p["a"]); }}};
  return table;
}

/// One number that depends on each element in its own way, through adjoints that are not 1.
Tensor weighed(const Tensor& result) {
  const sb::DType dtype = is_floating(result.dtype()) ? result.dtype() : sb::DType::float64;
  return sum(sin(result) * (0.5 + sb::Random(5).uniform(result.shape(), dtype)));
}

Function objective_for(const sb::Op& op) {
  if (op.kind == sb::detail::OpKind::map) {
    return [&op](const Params& p) { return weighed(apply_elementwise(op, p)); };
  }
  BOOST_TEST_REQUIRE(examples().contains(op.name), "add an example of " << op.name);
  return [&op](const Params& p) { return weighed(examples().at(op.name)(p)); };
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
  const auto gradient_of = [](Function objective) -> Function {
    return [objective](const Params& p) {
      const Params gradient = sb::grad(objective, p);
      return weighed(gradient["a"]) + weighed(gradient["b"]) + weighed(gradient["c"]);
    };
  };
  check_every_op(gradient_of, sb::DType::float64);
}

BOOST_AUTO_TEST_SUITE_END()
