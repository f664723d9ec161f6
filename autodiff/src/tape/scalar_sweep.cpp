#include "tape/scalar_sweep.hpp"

#include <cmath>

#include "ops/internal.hpp"

namespace switchback::detail {
namespace {

void accumulate(std::optional<ScalarAdjoint>& total, ScalarAdjoint part) {
  if (total) {
    part = {total->value + part.value, total->is_selected || part.is_selected};
  }
  total = part;
}

struct Part {
  std::uint32_t to;
  double value;
};

double add(double* adjoints, Part part) {
  add_to(adjoints[part.to], part.value);
  return adjoints[part.to];
}

/// Returns the adjoint of the record `next`. That is often an operand, and then its sum need not
/// wait for a trip through memory.
double pass_on(double* adjoints, Part left, Part right, std::uint64_t next) {
  if (right.to == next) {
    add(adjoints, left);
    return add(adjoints, right);
  }
  if (left.to == next) {
    add(adjoints, right);
    return add(adjoints, left);
  }
  add(adjoints, left);
  add(adjoints, right);
  return adjoints[next];
}

}  // namespace

NumericScalarSweep::NumericScalarSweep(Tape& tape)
    : tape_(tape.scalars()),
      level_(tape.depth()),
      next_(tape_.count(level_)),
      adjoints_(tape_.adjoints(level_)) {
  adjoints_.assign(next_, unused_adjoint);
}

void NumericScalarSweep::add(Scalar x, ScalarAdjoint adjoint) {
  if (const ScalarPlace place = tape_.place(x); place.level == level_ && adjoint.is_selected) {
    add_to(adjoints_[place.index], ScalarAccess::value(adjoint.value));
  }
}

std::optional<ScalarAdjoint> NumericScalarSweep::adjoint(Scalar x) const {
  const ScalarPlace place = tape_.place(x);
  if (place.level != level_ || is_unused(adjoints_[place.index])) {
    return std::nullopt;
  }
  return ScalarAdjoint{adjoints_[place.index]};
}

void NumericScalarSweep::collect(const ScalarTape::Read& read, Elements& elements) const {
  if (read.level != level_ || read.count == 0) {
    return;
  }
  const ScalarPlace first = tape_.place(ScalarAccess::make(0, read.first_id));
  for (std::size_t i = 0; i < read.count; ++i) {
    if (const double part = adjoints_[first.index + i]; !is_unused(part)) {
      if (elements.empty()) {
        elements.assign(node_of(read.source).size, unused_adjoint);
      }
      add_to(elements[read.first_element + i], part);
    }
  }
}

Passed NumericScalarSweep::as_tensors(const Elements& elements, const Shape& shape) {
  const auto tensor_of = [&](auto function) {
    return Tensor::generate<double>(shape, [&](std::span<double> all) {
      std::ranges::transform(elements, all.begin(), function);
    });
  };
  return {tensor_of([](double adjoint) { return adjoint + 0.0; }),
          tensor_of([](double adjoint) { return is_unused(adjoint) ? 0.0 : 1.0; })};
}

/// The chain rule's product, as for tensors.
double NumericScalarSweep::careful_product(double adjoint, std::uint64_t index,
                                           std::size_t side) const {
  const double slope = tape_.records(level_)[index].slopes[side];
  const bool is_zero =
      adjoint == 0 ? !tape_.is_pole(level_, index, side) : slope == 0 && !std::isnan(adjoint);
  return is_zero ? 0 : adjoint * slope;
}

void NumericScalarSweep::run_back_to(const Barrier* barrier) {
  const std::uint64_t first = barrier == nullptr ? 0 : barrier->scalar_count;
  const ScalarRecord* records = tape_.records(level_);
  double* adjoints = adjoints_.data();
  const std::uint64_t end = std::exchange(next_, first);
  double adjoint = end > first ? adjoints[end - 1] : 0;
  for (std::uint64_t index = end; index-- > first;) {
    const std::uint64_t before = index > 0 ? index - 1 : 0;
    if (is_unused(adjoint)) {
      adjoint = adjoints[before];
      continue;
    }
    const ScalarRecord& record = records[index];
    Part left{record.operand(0), adjoint * record.slopes[0]};
    Part right{record.operand(1), adjoint * record.slopes[1]};
    if (std::isunordered(left.value, right.value)) [[unlikely]] {
      left.value = careful_product(adjoint, index, 0);
      right.value = careful_product(adjoint, index, 1);
    }
    adjoint = pass_on(adjoints, left, right, before);
  }
}

SymbolicScalarSweep::SymbolicScalarSweep(Tape& tape, std::uint64_t first_sequence)
    : tape_(tape.scalars()),
      observer_(tape.observer()),
      first_sequence_(first_sequence),
      next_(tape_.log().size()) {
  for (std::uint32_t level = 1; level <= tape.depth(); ++level) {
    adjoints_.emplace_back(tape_.count(level) - tape_.count_at_start(level));
  }
}

std::optional<ScalarAdjoint>* SymbolicScalarSweep::slot(Scalar x) {
  const auto [level, index] = tape_.place(x);
  if (level == 0 || index < tape_.count_at_start(level)) {
    return nullptr;
  }
  return &adjoints_[level - 1][index - tape_.count_at_start(level)];
}

void SymbolicScalarSweep::add(Scalar x, ScalarAdjoint adjoint) {
  if (std::optional<ScalarAdjoint>* total = slot(x)) {
    accumulate(*total, adjoint);
  }
}

std::optional<ScalarAdjoint> SymbolicScalarSweep::adjoint(Scalar x) {
  const std::optional<ScalarAdjoint>* total = slot(x);
  return total == nullptr ? std::nullopt : *total;
}

void SymbolicScalarSweep::collect(const ScalarTape::Read& read, Elements& elements) {
  for (std::size_t i = 0; i < read.count; ++i) {
    const Scalar element = ScalarAccess::make(0, read.first_id + i);
    if (const std::optional<ScalarAdjoint> part = adjoint(element)) {
      if (observer_ != nullptr) {
        observer_->backward({"indexing", nullptr, element, {read.source}}, 0, part->value,
                            part->value);
      }
      elements.resize(node_of(read.source).size);
      accumulate(elements[read.first_element + i], *part);
    }
  }
}

Passed SymbolicScalarSweep::as_tensors(const Elements& elements, const Shape& shape) {
  std::vector<Scalar> values(elements.size());
  Tensor marks = Tensor::generate<double>(shape, [&](std::span<double> all) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      const ScalarAdjoint element = elements[i].value_or(ScalarAdjoint{0, false});
      values[i] = element.value;
      all[i] = element.is_selected ? 1 : 0;
    }
  });
  return {reshaped(stack(values), shape), std::move(marks)};
}

void SymbolicScalarSweep::pull_back(const ScalarTape::Operation& operation, ScalarAdjoint adjoint) {
  const Op& op = *operation.op;
  if (observer_ != nullptr) {
    adjoint.value = std::get<Scalar>(observer_->adjust(adjoint.value));
  }
  for (std::size_t k = 0; k < op.arity; ++k) {
    const auto pulled = [&](Scalar g) {
      return op.scalar->pullback(g, operation.result, operation.operands, k);
    };
    const std::optional<Scalar> part =
        slot(operation.operands[k]) == nullptr ? std::nullopt : pulled(adjoint.value);
    if (!part) {
      continue;
    }
    const bool is_selected = adjoint.is_selected && !(may_skip(op, k) && pulled(1) == 0);
    if (observer_ != nullptr && is_selected) {
      observer_->backward(link_of(op, operation.result, operation.operands), k, adjoint.value,
                          *part);
    }
    // A constant zero adds nothing at any order, and a NaN comes from a pole that does not count.
    if (is_selected || (*part == 0 && ScalarAccess::id(*part) != 0)) {
      add(operation.operands[k], {*part, is_selected});
    }
  }
}

void SymbolicScalarSweep::run_back_to(const Barrier* barrier) {
  const std::uint64_t first = barrier == nullptr ? first_sequence_ : barrier->sequence + 1;
  for (; next_ > 0 && tape_.log()[next_ - 1].sequence >= first; --next_) {
    const ScalarTape::Operation operation = tape_.log()[next_ - 1];  // a copy, since the log grows
    if (const std::optional<ScalarAdjoint> own = adjoint(operation.result)) {
      pull_back(operation, *own);
    }
  }
}

}  // namespace switchback::detail
