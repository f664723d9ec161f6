// Saved models. docs/models.md describes the format.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <switchback/autodiff.hpp>
#include <switchback/models/model.hpp>
#include <switchback/optim/files.hpp>

#include "data/input_file.hpp"

namespace switchback {
namespace {

using Json = nlohmann::json;

constexpr std::string_view format_name = "switchback model";
constexpr int format_version = 1;

Json json_of(const Column& column) {
  return {{"name", column.name}, {"categories", column.categories}};
}

Column column_in(const Json& object) {
  return {object.at("name").get<std::string>(),
          object.at("categories").get<std::vector<std::string>>()};
}

Json json_of(const Params::Block& block) {
  const Tensor values = cast<double>(block.value);
  if (!all(isfinite(values))) {
    throw Error(
        fmt::format("the model cannot be saved, since its block '{}' is not finite. Fit it again.",
                    block.name));
  }
  return {{"name", block.name},
          {"shape", std::vector<std::size_t>(std::from_range, values.shape())},
          {"values", std::vector<double>(std::from_range, values.elements<double>())}};
}

std::size_t count_in(const Json& number) {
  if (!number.is_number_unsigned()) {
    throw Error("a count is not a whole number.");
  }
  return number.get<std::size_t>();
}

Tensor tensor_in(const Json& object) {
  const auto values = object.at("values").get<std::vector<double>>();
  Shape shape;
  double size = 1;  // cannot wrap around, as an integer could
  for (const Json& extent : object.at("shape")) {
    if (shape.size() == max_rank || count_in(extent) > std::max(values.size(), max_table_columns)) {
      throw Error("a block's shape is too large.");
    }
    shape.push_back(count_in(extent));
    size *= static_cast<double>(shape.back());
  }
  if (size != static_cast<double>(values.size())) {
    throw Error(fmt::format("a block has {} values for the shape {}.", values.size(), shape));
  }
  return Tensor::generate<double>(shape, [&](auto all) { std::ranges::copy(values, all.begin()); });
}

ModelParts parts_in(const Json& file) {
  ModelParts parts{.kind = file.at("kind").get<std::string>(),
                   .schema = {{}, column_in(file.at("target")), count_in(file.at("unnamed_width"))},
                   .classes = file.at("classes").get<std::vector<double>>(),
                   .setting = file.at("setting").get<std::string>()};
  std::ranges::transform(file.at("features"), std::back_inserter(parts.schema.features), column_in);
  for (const Json& block : file.at("parameters")) {
    parts.parameters.add(block.at("name").get<std::string>(), tensor_in(block));
  }
  return parts;
}

Json read_json(const std::filesystem::path& path) {
  constexpr std::size_t most_bytes = std::size_t{2} << 30U;
  constexpr int deepest = 8;
  data::InputFile file(path);
  std::string text;
  file.each_window([&](std::string_view window, bool /*is_last*/) {
    if (text.append(window).size() > most_bytes) {
      throw Error("is over 2 GiB, which no model is. Check the path.");
    }
    return window.size();
  });
  const auto is_shallow = [](int depth, Json::parse_event_t, const Json&) {
    return depth <= deepest;
  };
  const Json json = Json::parse(text, is_shallow, false);
  if (!json.is_object() || !json.contains("format") || json["format"] != format_name) {
    throw Error("is not a whole saved model. Give the JSON file that a fit saved.");
  }
  if (!json.contains("version") || json["version"] != format_version) {
    throw Error(
        fmt::format("is not in format version {}, the latest that this Switchback reads. Use a "
                    "newer Switchback.",
                    format_version));
  }
  return json;
}

}  // namespace

void Model::save(const std::filesystem::path& path) const {
  Json file{{"format", format_name},      {"version", format_version},
            {"kind", parts_.kind},        {"setting", parts_.setting},
            {"classes", classes()},       {"target", json_of(schema().target)},
            {"features", Json::array()},  {"unnamed_width", schema().unnamed_width},
            {"parameters", Json::array()}};
  for (const Column& feature : schema().features) {
    file["features"].push_back(json_of(feature));
  }
  for (const Params::Block& block : parts_.parameters) {
    file["parameters"].push_back(json_of(block));
  }
  try {
    detail::replace_file(path, file.dump() + '\n');
  } catch (const Json::type_error&) {
    throw Error("the model cannot be saved, since one of its names is not UTF-8. Rename it.");
  }
}

Model Model::load(const std::filesystem::path& path) {
  Json file;
  try {
    file = read_json(path);
  } catch (const Error& error) {
    throw Error(fmt::format("{} {}", data::name_of(path), error.what()));
  }
  const auto damaged = [&](const std::exception& cause) {
    return Error(fmt::format("{} is a damaged model, and must be saved again: {}",
                             data::name_of(path), cause.what()));
  };
  try {
    return Model(parts_in(file));
  } catch (const Json::exception& error) {
    throw damaged(error);
  } catch (const Error& error) {
    throw damaged(error);
  }
}

}  // namespace switchback
