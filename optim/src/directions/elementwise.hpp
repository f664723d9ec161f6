// What the directions share that treat each element on its own.
#pragma once

#include <string_view>
#include <switchback/optim/method.hpp>

namespace switchback::detail {

/// Makes a Direction from `rule.update(at, step, use)`, which calls `use(i, move)` for each element
/// in one pass.
template <class Rule>
struct Elementwise {
  Rule rule;

  void direction(const Iterate& at, std::span<double> p) {
    rule.update(at, 1, [out = p.data()](std::size_t i, double move) { out[i] = move; });
  }

  void advance(const Iterate& at, double step, std::span<double> next) {
    rule.update(at, step, [x = at.x.data(), out = next.data()](std::size_t i, double move) {
      out[i] = x[i] + move;
    });
  }

  void state(Archive& archive) { rule.state(archive); }
};

template <class Rule>
Method elementwise_method(Rule rule, const Step& step) {
  return {Elementwise<Rule>{std::move(rule)}, step};
}

/// A momentum, which is checked to lie in [0, 1) at once and at each step.
class Fraction {
 public:
  Fraction(std::string_view option, Scheduled value);

  double operator()(std::size_t t) const;

 private:
  std::string_view option_;
  Scheduled value_;
};

}  // namespace switchback::detail
