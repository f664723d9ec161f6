#include <fmt/format.h>

#include <algorithm>
#include <switchback/data/one_hot.hpp>
#include <switchback/error.hpp>
#include <switchback/format.hpp>
#include <utility>

namespace switchback {

Tensor one_hot(const Tensor& labels, std::size_t classes, DType dtype) {
  if (labels.dtype() != DType::int64) {
    throw Error(fmt::format(
        "one_hot: the labels are {}, not int64. Use cast<std::int64_t>(labels).", labels.dtype()));
  }
  const auto positions = labels.elements<std::int64_t>();
  const auto stray = std::ranges::find_if(positions, [&](std::int64_t label) {
    return label < 0 || std::cmp_greater_equal(label, classes);
  });
  if (stray != positions.end()) {
    throw Error(
        fmt::format("one_hot: label {} is {}, but there are {} classes. Number the classes from 0.",
                    stray - positions.begin(), *stray, classes));
  }
  Shape shape = labels.shape();
  shape.push_back(classes);
  return with_element_type(dtype, [&]<class T>(T zero) {
    return Tensor::generate<T>(shape, [&](std::span<T> elements) {
      std::ranges::fill(elements, zero);
      for (std::size_t row = 0; row < positions.size(); ++row) {
        elements[row * classes + static_cast<std::size_t>(positions[row])] = T{1};
      }
    });
  });
}

}  // namespace switchback
