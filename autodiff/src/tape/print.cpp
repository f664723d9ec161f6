#include <fmt/format.h>

#include <cctype>
#include <switchback/format.hpp>
#include <switchback/tape/params.hpp>

#include "tape/evaluate.hpp"
#include "tape/tape.hpp"

namespace switchback {
namespace {

bool names_type(std::string_view format) {
  return !format.empty() && std::isalpha(static_cast<unsigned char>(format.back())) != 0;
}

template <class T>
class Printer {
 public:
  Printer(const Shape& shape, std::string_view number_format)
      : shape_(shape),
        format_(fmt::format("{{:{}{}}}", number_format,
                            names_type(number_format) || !std::floating_point<T> ? "" : "g")),
        is_floating_(names_type(number_format) &&
                     std::string_view("eEfFgG").contains(number_format.back())),
        is_abridged_(element_count(shape) > max_elements) {}

  std::string print(const T* elements) && {
    if (element_count(shape_) == 0) {
      return "{}";
    }
    print_block(elements, 0, element_count(shape_));
    return std::move(text_);
  }

 private:
  static constexpr std::size_t max_elements = 1000;
  static constexpr std::size_t edge = 3;

  // NOLINTNEXTLINE(misc-no-recursion): as deep as the rank
  void print_block(const T* elements, std::size_t axis, std::size_t size) {
    if (axis == shape_.size()) {
      text_ += is_floating_ ? fmt::format(fmt::runtime(format_), static_cast<double>(*elements))
                            : fmt::format(fmt::runtime(format_), *elements);
      return;
    }
    const std::size_t extent = shape_[axis];
    const std::string separator =
        axis + 1 == shape_.size() ? ", " : ",\n" + std::string(axis + 1, ' ');
    text_ += '{';
    for (std::size_t i = 0; i < extent; ++i) {
      text_ += i == 0 ? "" : separator;
      if (is_abridged_ && i == edge && extent > 2 * edge) {
        text_ += "..." + separator;
        i = extent - edge;
      }
      print_block(elements + i * (size / extent), axis + 1, size / extent);
    }
    text_ += '}';
  }

  const Shape& shape_;
  std::string format_;
  bool is_floating_;  ///< whether the format asks for a floating-point number
  bool is_abridged_;
  std::string text_;
};

}  // namespace

std::string to_string(const Tensor& tensor, std::string_view number_format) {
  detail::Node& node = detail::node_of(tensor);
  detail::require_own_thread(node, "printing");
  const void* elements = detail::evaluate(node);
  return with_element_type(node.dtype, [&]<class T>(T) {
    return Printer<T>(node.shape, number_format).print(static_cast<const T*>(elements));
  });
}

std::string to_string(const Params& params) {
  std::string text;
  for (const auto& [name, value] : params) {
    text += fmt::format("{}{} ={}{}", text.empty() ? "" : "\n", name,
                        value.dimension() > 1 ? '\n' : ' ', to_string(value));
  }
  return text;
}

const char* detail::parse_text_format(fmt::formatter<std::string_view>& formatter,
                                      fmt::format_parse_context& context) {
  return formatter.parse(context);
}

fmt::appender detail::write_text(const fmt::formatter<std::string_view>& formatter,
                                 std::string_view text, fmt::format_context& context) {
  return formatter.format(text, context);
}

}  // namespace switchback
