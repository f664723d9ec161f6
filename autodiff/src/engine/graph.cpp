#include "engine/graph.hpp"

#include <cmath>

namespace switchback::detail {

std::vector<std::size_t> Graph::use_counts() const {
  std::vector<std::size_t> counts(size());
  for (const Instruction& instruction : instructions) {
    for (const ValueId operand : instruction.operands) {
      ++counts[operand];
    }
  }
  for (const ValueId output : outputs) {
    ++counts[output];
  }
  return counts;
}

std::int64_t literal_bytes(DType dtype, double value) {
  return with_element_type(dtype, [&]<class T>(T) {
    const bool is_lowest = !is_floating(dtype) && std::isinf(value);
    const T element = is_lowest ? std::numeric_limits<T>::lowest() : static_cast<T>(value);
    std::int64_t bytes = 0;
    std::memcpy(&bytes, &element, sizeof(element));
    return bytes;
  });
}

}  // namespace switchback::detail
