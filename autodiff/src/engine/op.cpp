#include "engine/op.hpp"

#include <vector>

namespace switchback::detail {
namespace {

std::vector<const Op*>& table() {
  static std::vector<const Op*> ops;
  return ops;
}

}  // namespace

std::span<const Op* const> op_table() {
  return table();
}

Registration::Registration(std::initializer_list<const Op*> ops) {
  table().insert(table().end(), ops);
}

}  // namespace switchback::detail
