// The values in functions.tsv are NumPy's and SciPy's, or follow from the definitions.
#include <boost/test/unit_test.hpp>
#include <switchback/models.hpp>

#include "models/formula/table_file.hpp"
#include "support/tensors.hpp"

using namespace support;
using sb::Formula;

namespace {

constexpr double tolerance = 1e-13;

Params point() {
  return sb::parse_point("x=0.3,y=1.7,v=[3,-1,2],m=[[1,5,2],[4,0,6]],a=[[4,1],[1,3]],b=[1,2]");
}

Tensor value_of(std::string_view text) {
  return Formula(text)(point());
}

/// Nothing if a name of the formula is an array.
std::optional<std::vector<sb::Scalar>> scalars_for(const Formula& formula) {
  const Params values = point();
  std::vector<sb::Scalar> scalars;
  for (const std::string& name : formula.names()) {
    if (values[name].dimension() > 0) {
      return std::nullopt;
    }
    scalars.emplace_back(values[name]);
  }
  return scalars;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(formula_functions)

BOOST_AUTO_TEST_CASE(each_gives_its_value_through_tensors_and_scalars) {
  for (const auto& row : read_table("functions.tsv")) {
    BOOST_TEST_CONTEXT(row[0]) {
      const Formula formula(row[0]);
      const Tensor want = value_of(row[1]);
      BOOST_TEST(near(formula(point()), want, tolerance));
      const auto scalars = scalars_for(formula);
      if (scalars && want.dimension() == 0) {
        BOOST_TEST(near(formula(*scalars), want, tolerance));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(none_is_left_out_of_the_table) {
  const auto rows = read_table("functions.tsv");
  for (const std::string_view signature : Formula::functions()) {
    const std::string call(signature.substr(0, signature.find('(') + 1));
    const auto has_call = [&](const auto& row) {
      return row[0].starts_with(call) || row[0].contains('(' + call);
    };
    BOOST_TEST(std::ranges::any_of(rows, has_call), signature);
  }
}

BOOST_AUTO_TEST_CASE(special_arguments_are_checked) {
  const auto is_refused = [](std::string_view text, std::string_view words) {
    return refuses([&] { return value_of(text); }, {words, "^"});
  };
  BOOST_TEST(is_refused("concatenate(v)", "concatenate([a, b])"));
  BOOST_TEST(is_refused("concatenate(v, b)", "concatenate([a, b])"));
  BOOST_TEST(is_refused("stack(2*[v, v])", "stack([a, b])"));
  BOOST_TEST(is_refused("einsum(ij, m)", "in quotes"));
  BOOST_TEST(is_refused("einsum('ij',)", "at least 2"));
  BOOST_TEST(is_refused("solve_triangular(a, b)", "lower=true"));
  BOOST_TEST(is_refused("pad(v, [1,2,3])", "a pair"));
  BOOST_TEST(is_refused("polygamma(0.5, x)", "whole number"));
  BOOST_TEST(is_refused("broadcast(x, -1)", "0 or more"));
}

BOOST_AUTO_TEST_CASE(a_range_does_not_drop_the_slope_of_its_start) {
  BOOST_TEST(refuses([] { return sb::grad(Formula("sum(arange(x, 3))"), point()); }, {"linspace"}));
  BOOST_TEST(same(sb::grad(Formula("sum(linspace(x, 3, 3))"), point())["x"], 1.5));
}

BOOST_AUTO_TEST_CASE(a_domain_error_keeps_its_type_and_gains_a_caret) {
  const auto has_caret = [](const sb::DomainError& error) {
    return std::string_view(error.what()).ends_with("\n  1+cholesky(-a)\n    ^~~~~~~~~~~~");
  };
  BOOST_CHECK_EXCEPTION(value_of("1+cholesky(-a)"), sb::DomainError, has_caret);
}

BOOST_AUTO_TEST_SUITE_END()
