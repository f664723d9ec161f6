#pragma once

#include <cstddef>
#include <cstdint>
#include <switchback/tape/tensor.hpp>
#include <vector>

namespace switchback::detail {

class Tape;

enum class Wanted : std::uint8_t { gradients, value_and_gradients };

struct Derivatives {
  Tensor value;
  std::vector<Tensor> gradients;
};

/// One call of an objective on this thread's tape. Recordings nest like scopes.
class Recording {
 public:
  Recording();
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();

  /// Turns `blocks` into this recording's variables. Integers become float64.
  std::vector<Tensor> watch(std::vector<Tensor> blocks);

  /// The gradient of the one-element `result` with respect to each variable. The tensors are
  /// constants, unless they depend on an outer recording.
  Derivatives differentiate(const Tensor& result, Wanted wanted);

 private:
  Tape& tape_;
  std::size_t first_node_;
  std::uint64_t first_sequence_ = 0;
  std::vector<Tensor> variables_;
};

/// Throws unless an objective's `result` is one number.
void require_one_number(const Tensor& result);

}  // namespace switchback::detail
