#include "json.hpp"

#include <fmt/format.h>

#include <cmath>
#include <switchback/ops/cast.hpp>
#include <switchback/text/text_table.hpp>

namespace cli {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): as deep as the rank
Json nested(std::span<const double> elements, std::span<const std::size_t> shape) {
  if (shape.empty()) {
    return json_of(elements[0]);
  }
  Json rows = Json::array();
  for (std::size_t row = 0; row < shape[0]; ++row) {
    const std::size_t size = elements.size() / shape[0];
    rows.push_back(nested(elements.subspan(row * size, size), shape.subspan(1)));
  }
  return rows;
}

}  // namespace

Json json_of(double number) {
  return std::isfinite(number) ? Json(number) : Json(switchback::text_of(number));
}

Json json_of(const switchback::Tensor& tensor) {
  const switchback::Tensor values = switchback::cast<double>(tensor);
  return nested(values.elements<double>(), {tensor.shape().begin(), tensor.shape().end()});
}

Json json_of(const switchback::Params& params) {
  Json object = Json::object();
  for (const auto& block : params) {
    object[block.name] = json_of(block.value);
  }
  return object;
}

void print(const Json& object) {
  fmt::print("{}\n", object.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace cli
