#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <switchback/autodiff.hpp>
#include <switchback/text/text_table.hpp>

#include "command.hpp"
#include "input.hpp"
#include "json.hpp"

namespace cli {
namespace {

namespace sb = switchback;

constexpr std::size_t max_hessian_size = 2000;

struct Derivatives {
  double value;
  sb::Params gradient;
  std::optional<sb::Tensor> hessian;
};

void require_small_hessian(const sb::Params& point) {
  const std::size_t size = elements_of(point).size();
  if (size > max_hessian_size) {
    throw sb::Error(fmt::format(
        "--hessian takes a point of at most {} numbers, not {}. Write constants in the formula, "
        "not in the point.",
        max_hessian_size, size));
  }
}

Derivatives differentiate(const sb::Formula& formula, const sb::Params& point, bool wants_hessian) {
  if (wants_hessian) {
    require_small_hessian(point);
  }
  auto [value, gradient] = sb::value_and_grad(formula, point);
  return {value, std::move(gradient),
          wants_hessian ? std::optional<sb::Tensor>(sb::hessian(formula, point)) : std::nullopt};
}

void print_json(const Derivatives& found) {
  Json object{{"value", json_of(found.value)}, {"gradient", json_of(found.gradient)}};
  if (found.hessian) {
    object["hessian"] = json_of(*found.hessian);
  }
  print(object);
}

void print_hessian(const sb::Tensor& hessian, const std::vector<std::string>& names) {
  const sb::Tensor columns = transpose(hessian);
  sb::TextTable table("hessian", names);
  for (std::size_t i = 0; i < names.size(); ++i) {
    table.add_column(names[i], columns.elements<double>().subspan(i * names.size(), names.size()));
  }
  fmt::print("\n");
  fmt::print("{}", table.text());
}

void print_tables(const sb::Params& point, const Derivatives& found) {
  fmt::print("value   {}\n", sb::text_of(found.value));
  const std::vector<std::string> names = element_names(point);
  if (names.empty()) {
    return;
  }
  sb::TextTable table("name", names);
  table.add_column("at", elements_of(point));
  table.add_column("gradient", elements_of(found.gradient));
  fmt::print("\n");
  fmt::print("{}", table.text());
  if (found.hessian) {
    print_hessian(*found.hessian, names);
  }
}

void print_first_non_finite(const sb::Formula& formula, const sb::Params& point,
                            const Derivatives& found) {
  const auto is_finite = [](double number) { return std::isfinite(number); };
  if (is_finite(found.value) && std::ranges::all_of(elements_of(found.gradient), is_finite)) {
    return;
  }
  if (const auto origin = sb::find_non_finite(formula, point)) {
    fmt::print("\n{}\n", *origin);
  }
}

void add_options(po::options_description_easy_init add) {
  add("at", point_value(), "a value for each name, as in x=1,v=[1,2]");
  add("hessian", "also give the second derivatives");
}

Exit run(const po::variables_map& given) {
  const sb::Formula formula = read_formula(given, "FORMULA");
  const sb::Params point = read_point(given, "at");
  const Derivatives found = differentiate(formula, point, given.contains("hessian"));
  if (given.contains("json")) {
    print_json(found);
  } else {
    print_tables(point, found);
    print_first_non_finite(formula, point, found);
  }
  return Exit::success;
}

const Registration registration({
    .name = "grad",
    .summary = "Gives the value and the exact gradient of a formula at a point.",
    .operands = {"FORMULA"},
    .usage = "FORMULA --at POINT [--hessian] [--json]",
    .example = "\"x*sin(y)\" --at x=1,y=2",
    .add_options = add_options,
    .run = run,
});

}  // namespace
}  // namespace cli
