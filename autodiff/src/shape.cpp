#include <fmt/ranges.h>

#include <algorithm>
#include <switchback/error.hpp>
#include <switchback/shape.hpp>

namespace switchback {

namespace {

[[noreturn, gnu::noinline]] void refuse_size(const Shape& shape) {
  if (shape.size() > max_rank) {
    throw Error(fmt::format("a tensor cannot have {} axes: the limit is {}. Merge some by reshape.",
                            shape.size(), max_rank));
  }
  throw Error(
      fmt::format("the shape {} has more than 2^56 elements. Check for a negative or unset extent.",
                  to_string(shape)));
}

}  // namespace

std::size_t element_count(const Shape& shape) {
  constexpr std::size_t limit = std::size_t{1} << 56U;
  if (shape.size() > max_rank) {
    refuse_size(shape);
  }
  // Zero extents are left out of the check, so that strides cannot overflow either.
  std::size_t count = 1;
  bool is_empty = false;
  for (const std::size_t extent : shape) {
    is_empty = is_empty || extent == 0;
    if (__builtin_mul_overflow(count, std::max<std::size_t>(extent, 1), &count) || count > limit) {
      refuse_size(shape);
    }
  }
  return is_empty ? 0 : count;
}

std::optional<Shape> broadcast_shapes(const Shape& left, const Shape& right) {
  const bool left_is_longer = left.size() >= right.size();
  Shape result = left_is_longer ? left : right;
  const Shape& shorter = left_is_longer ? right : left;
  std::size_t* extent = result.end() - shorter.size();
  for (const std::size_t other : shorter) {
    if (*extent == 1) {
      *extent = other;
    } else if (other != 1 && other != *extent) {
      return std::nullopt;
    }
    ++extent;
  }
  return result;
}

std::string to_string(const Shape& shape) {
  return fmt::format("({})", fmt::join(shape.begin(), shape.end(), ", "));
}

Shape element_index(const Shape& shape, std::size_t position) {
  Shape index = shape;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    index[axis] = position % shape[axis];
    position /= shape[axis];
  }
  return index;
}

}  // namespace switchback
