// Values and slopes at awkward points. The table's numbers come from high-precision arithmetic,
// from limits, or from the rules in docs/tensors.md. A `*` is not checked.
#include <boost/test/unit_test.hpp>
#include <map>
#include <switchback/models.hpp>

#include "models/formula/table_file.hpp"
#include "support/tensors.hpp"

using namespace support;
using sb::Formula;
using sb::Scalar;

namespace {

constexpr double tolerance = 1e-12;
/// Several tiles, and a tail that fills no SIMD vector.
constexpr std::size_t copies = 4099;

using Wanted = std::optional<double>;

struct Row {
  std::string id;
  std::string formula;
  Params point;
  Wanted value;
  std::vector<Wanted> gradient;
  bool may_be_nan;
};

Wanted wanted(const std::string& text) {
  return text == "*" ? Wanted() : std::stod(text);
}

std::vector<Row> read_rows() {
  std::vector<Row> rows;
  for (const auto& cells : read_table("edge_cases.tsv")) {
    std::vector<Wanted> gradient;
    std::ranges::transform(split(cells[4], ','), std::back_inserter(gradient), wanted);
    rows.push_back({cells[0], cells[1], sb::parse_point(cells[2]), wanted(cells[3]), gradient,
                    cells[5] == "exact_or_nan"});
  }
  return rows;
}

template <class Check>
void for_each_row(Check check) {
  const std::vector<Row> rows = read_rows();
  for (const sb::Engine engine : {sb::Engine::fused, sb::Engine::reference}) {
    const sb::EngineScope scope(engine);
    for (const Row& row : rows) {
      BOOST_TEST_CONTEXT(row.id << (engine == sb::Engine::fused ? ", fused" : ", reference")) {
        BOOST_CHECK_NO_THROW(check(row));
      }
    }
  }
}

/// Every element of `got` must be the wanted one.
void expect(const Tensor& got, Wanted want, bool may_be_nan = false) {
  if (want) {
    const Tensor excused = may_be_nan ? where(isnan(got), *want, got) : got;
    BOOST_TEST(near(excused, broadcast(*want, got.shape()), tolerance));
  }
}

/// `slopes` has a tensor for each element of the point.
void expect_gradient(const std::vector<Tensor>& slopes, const Row& row) {
  BOOST_TEST_REQUIRE(slopes.size() == row.gradient.size());
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    BOOST_TEST_CONTEXT("slope " << i) {
      expect(slopes[i], row.gradient[i], row.may_be_nan);
    }
  }
}

std::vector<double> flatten(const Params& point) {
  std::vector<double> numbers;
  for (const auto& block : point) {
    std::ranges::copy(block.value.elements<double>(), std::back_inserter(numbers));
  }
  return numbers;
}

bool has_vector(const Params& point) {
  return std::ranges::any_of(point, [](const auto& block) { return block.value.dimension() > 0; });
}

/// `numbers` holds the elements of `like`. Only vectors are stacked into tensors.
Scalar by_scalars(const Formula& formula, const Params& like, std::span<const Scalar> numbers) {
  Params point;
  std::map<std::string, Scalar> singles;
  for (const auto& block : like) {
    const std::span<const Scalar> own = numbers.first(block.value.size());
    numbers = numbers.subspan(own.size());
    if (has_vector(like)) {
      point.add(block.name, reshape(sb::stack(own), block.value.shape()));
    } else {
      singles[block.name] = own[0];
    }
  }
  if (has_vector(like)) {
    return formula(point);
  }
  std::vector<Scalar> values;
  for (const std::string& name : formula.names()) {
    values.push_back(singles.at(name));
  }
  return formula(values);
}

void check_scalars(const Row& row, std::size_t count) {
  const Formula formula(row.formula);
  const std::vector<double> one = flatten(row.point);
  std::vector<double> all;
  for (std::size_t copy = 0; copy < count; ++copy) {
    all.insert(all.end(), one.begin(), one.end());
  }
  std::vector<Scalar> values;
  const auto total = [&](const std::vector<Scalar>& numbers) {
    Scalar sum = 0;
    for (std::size_t first = 0; first < numbers.size(); first += one.size()) {
      const Scalar value = by_scalars(formula, row.point, std::span(numbers).subspan(first));
      values.push_back(detach(value));
      sum += value;
    }
    return sum;
  };
  const std::vector<double> gradient = sb::grad(total, all);
  expect(sb::stack(values), row.value);
  const Tensor table = transpose(Tensor::borrow(gradient, {count, one.size()}));
  std::vector<Tensor> slopes;
  slopes.reserve(one.size());
  for (std::size_t i = 0; i < one.size(); ++i) {
    slopes.push_back(table[i]);
  }
  expect_gradient(slopes, row);
}

/// Whether the copies of a point lie down the rows of matrices, or across their columns.
enum class Layout : std::uint8_t { rows, columns };

/// What follows the last argument of a call, so that it works on each copy alone.
std::string axis_arguments(std::string_view function, Layout layout) {
  constexpr std::array reductions{"sum", "prod", "amax", "norm", "stddev", "logsumexp"};
  const std::string axis = layout == Layout::rows ? ",axis=1" : ",axis=0";
  if (std::ranges::count(reductions, function) > 0) {
    return axis + ",keepdims=true";
  }
  return function == "cumprod" || function == "log_softmax" ? axis : "";
}

/// Rewrites a formula to give one value for each copy of its point.
std::string for_each_copy(std::string_view formula, Layout layout) {
  std::string text;
  std::string word;
  std::vector<std::string> closers;
  for (const char c : formula) {
    const bool is_index = c == '[' && (!word.empty() || text.ends_with(')'));
    const bool is_vector = c == '[' && !is_index && !text.ends_with('[');
    if (c == ')' || c == ']') {
      text += closers.back();
      closers.pop_back();
    } else {
      text += is_index && layout == Layout::rows ? "[:," : std::string(1, c);
    }
    if (c == '(') {
      closers.push_back(axis_arguments(word, layout) + ")");
    } else if (c == '[') {
      closers.emplace_back(is_vector && layout == Layout::columns ? "][:,newaxis]" : "]");
    }
    if (std::isalnum(c) != 0 || c == '_') {
      word += c;
    } else {
      word.clear();
    }
  }
  return text;
}

void check_long_tensors(const Row& row, Layout layout) {
  const auto arranged = [&](const Tensor& by_rows) {
    return layout == Layout::rows ? by_rows : transpose(by_rows);
  };
  Params point;
  for (const auto& block : row.point) {
    point.add(block.name, arranged(broadcast(block.value, {copies, block.value.size()})).array());
  }
  const Formula formula(for_each_copy(row.formula, layout));
  const Tensor values = formula(point);
  BOOST_TEST(values.size() == copies);
  expect(values, row.value);

  const auto [total, gradient] =
      sb::value_and_grad([&](const Params& p) { return sum(formula(p)); }, point);
  expect(total / copies, row.value);
  std::vector<Tensor> slopes;
  for (const auto& block : gradient) {
    const Tensor table = transpose(arranged(block.value));
    for (std::size_t i = 0; i < table.shape(0); ++i) {
      slopes.push_back(table[i]);
    }
  }
  expect_gradient(slopes, row);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(edge_cases)

BOOST_AUTO_TEST_CASE(hold_through_tensors) {
  for_each_row([](const Row& row) {
    const auto [value, gradient] = sb::value_and_grad(Formula(row.formula), row.point);
    expect(value, row.value);
    const std::vector<double> slopes = flatten(gradient);
    expect_gradient({slopes.begin(), slopes.end()}, row);
  });
}

BOOST_AUTO_TEST_CASE(hold_through_scalars) {
  for_each_row([](const Row& row) { check_scalars(row, 1); });
}

BOOST_AUTO_TEST_CASE(hold_through_thousands_of_scalars) {
  for_each_row([](const Row& row) { check_scalars(row, copies / 2); });
}

BOOST_AUTO_TEST_CASE(hold_in_every_row_of_long_arrays) {
  for_each_row([](const Row& row) { check_long_tensors(row, Layout::rows); });
}

BOOST_AUTO_TEST_CASE(hold_in_every_column_of_long_arrays) {
  for_each_row([](const Row& row) { check_long_tensors(row, Layout::columns); });
}

BOOST_AUTO_TEST_SUITE_END()
