// Watching a tape at work, one operation at a time.
#pragma once

#include <string_view>
#include <switchback/tape/scalar.hpp>
#include <variant>
#include <vector>

namespace switchback::detail {

struct Barrier;
struct Node;

using Recorded = std::variant<Tensor, Scalar>;

/// One use of an operation.
struct Link {
  std::string_view name;
  const Op* op;  ///< null for outside code, and between Scalars and Tensors
  Recorded result;
  std::vector<Recorded> operands;
};

Link link_of(Node& node);
Link link_of(const Barrier& barrier);
Link link_of(const Op& op, Scalar result, std::span<const Scalar> operands);

/// While one is alive, its thread's reverse sweeps apply the rules one by one instead of running
/// plans, and checkpoints store their stretches.
class Observer {
 public:
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer();

  virtual void forward(const Link& link) = 0;
  /// `part` is what the result's `adjoint` adds to that of one operand, before any sum over the
  /// axes that were broadcast.
  virtual void backward(const Link& link, std::size_t operand, const Recorded& adjoint,
                        const Recorded& part) = 0;
  /// What the sweep is to use in place of the adjoint of an operation's result.
  virtual Recorded adjust(const Recorded& adjoint) { return adjoint; }
  virtual void label(const Recorded& value, std::string_view name) = 0;

 protected:
  Observer();

 private:
  Observer* previous_;
};

}  // namespace switchback::detail
