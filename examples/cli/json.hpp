// Results for programs. JSON has no non-finite numbers, so those are "inf", "-inf" and "nan".
#pragma once

#include <nlohmann/json.hpp>
#include <switchback/tape/params.hpp>

namespace cli {

using Json = nlohmann::ordered_json;

Json json_of(double number);
/// A number, or lists nested as deep as the rank.
Json json_of(const switchback::Tensor& tensor);
/// An object from names to those.
Json json_of(const switchback::Params& params);

void print(const Json& object);

}  // namespace cli
