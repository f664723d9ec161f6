#include <fmt/format.h>

#include <boost/endian/conversion.hpp>
#include <switchback/error.hpp>
#include <switchback/optim/archive.hpp>

#include "storage/fields.hpp"

namespace switchback {

namespace {

using Json = detail::Fields::Json;
using Type = Json::value_t;

constexpr auto little = boost::endian::order::little;
constexpr std::size_t width = sizeof(double);

template <class T>
void exchange(detail::Fields& fields, const std::string& name, Type type, T& value) {
  if (fields.is_loading()) {
    value = fields.take(name, type).get<T>();
  } else {
    fields.put(name, value);
  }
}

}  // namespace

Archive::Archive(detail::Fields& fields, std::size_t point_size, std::string prefix)
    : fields_(fields), point_size_(point_size), prefix_(std::move(prefix)) {}

bool Archive::is_loading() const {
  return fields_.is_loading();
}

Archive Archive::section(std::string_view name) const {
  return {fields_, point_size_, key(name) + "/"};
}

void Archive::operator()(std::string_view name, double& number) {
  exchange(fields_, key(name), Type::number_float, number);
}

void Archive::operator()(std::string_view name, std::size_t& count) {
  exchange(fields_, key(name), Type::number_unsigned, count);
}

void Archive::operator()(std::string_view name, bool& flag) {
  exchange(fields_, key(name), Type::boolean, flag);
}

void Archive::operator()(std::string_view name, std::string& text) {
  exchange(fields_, key(name), Type::string, text);
}

void Archive::operator()(std::string_view name, std::vector<double>& numbers) {
  if (!is_loading()) {
    std::vector<std::uint8_t> bytes(width * numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      boost::endian::endian_store<double, width, little>(&bytes[width * i], numbers[i]);
    }
    fields_.put(key(name), Json::binary(std::move(bytes)));
    return;
  }
  const Json stored = fields_.take(key(name), Type::binary);
  const auto& bytes = stored.get_binary();
  require(bytes.size() % width == 0, name);
  numbers.resize(bytes.size() / width);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = boost::endian::endian_load<double, width, little>(&bytes[width * i]);
  }
}

void Archive::per_element(std::string_view name, std::vector<double>& numbers) {
  (*this)(name, numbers);
  require(numbers.empty() || numbers.size() == point_size_, name);
}

void Archive::match(std::string_view name, std::string_view setting) {
  std::string stored(setting);
  (*this)(name, stored);
  if (stored != setting) {
    fields_.refuse_as_foreign(fmt::format("its {} is {:.200}, not {:.200}", name, stored, setting));
  }
}

void Archive::match(std::string_view name, double setting) {
  match(name, fmt::to_string(setting));
}

void Archive::require(bool makes_sense, std::string_view name) const {
  if (!makes_sense && is_loading()) {
    fields_.refuse_as_damaged(fmt::format("'{}' makes no sense", key(name)));
  }
}

void Archive::refuse_as_foreign(std::string_view cause) const {
  fields_.refuse_as_foreign(cause);
}

std::string Archive::key(std::string_view name) const {
  return prefix_ + std::string(name);
}

void detail::refuse_hidden_state(std::string_view kind) {
  throw Error(
      fmt::format("a checkpoint would lose what your {} has learned. Name its members in `void "
                  "state(sb::Archive&)`, or make its function const.",
                  kind));
}

}  // namespace switchback
