#include "formula/evaluate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <switchback/error.hpp>
#include <switchback/ops/cast.hpp>
#include <switchback/ops/join.hpp>

#include "formula/functions/arguments.hpp"
#include "formula/indexing.hpp"

namespace switchback::language {
namespace {

std::vector<Tensor> tensors_of(std::span<const Datum> elements) {
  std::vector<Tensor> tensors(elements.size());
  std::ranges::transform(elements, tensors.begin(), &Datum::tensor);
  return tensors;
}

Tensor vector_of_scalars(std::span<const Datum> elements) {
  std::vector<Scalar> scalars(elements.size());
  std::ranges::transform(elements, scalars.begin(), &Datum::scalar);
  const auto is_truth = [](const Datum& element) { return element.get_if<bool>() != nullptr; };
  const bool is_mask = !elements.empty() && std::ranges::all_of(elements, is_truth);
  return is_mask ? cast<bool>(stack(scalars)) : stack(scalars);
}

Tensor array_of(std::span<const Datum> elements) {
  if (std::ranges::all_of(elements, &Datum::is_scalar)) {
    return vector_of_scalars(elements);
  }
  const std::vector<Tensor> rows = tensors_of(elements);
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (rows[i].shape() != rows[0].shape()) {
      throw Error(
          fmt::format("the elements of a list must have one shape, but element 0 has {} and "
                      "element {} has {}. To join vectors, use concatenate([a, b]).",
                      to_string(rows[0].shape()), i, to_string(rows[i].shape())));
    }
  }
  return stack(rows);
}

class Machine {
 public:
  Machine(const Source& source, std::span<const Datum> values) : source_(source), values_(values) {}

  void run(const Step& step) {
    try {
      std::visit([&](const auto& action) { perform(action, step.place); }, step.action);
    } catch (const DomainError& error) {
      throw DomainError(source_.describe(step.place, error.what()));
    } catch (const Error& error) {
      source_.refuse(step.place, error.what());
    }
  }

  Datum result() && { return std::move(stack_.back()); }

 private:
  void perform(const Constant& constant, Span /*place*/) {
    std::visit([&](auto value) { stack_.emplace_back(value); }, constant);
  }

  void perform(Quote /*quote*/, Span place) {
    stack_.emplace_back(source_.text({place.begin + 1, place.end - 1}));
  }

  void perform(Load load, Span /*place*/) { stack_.push_back(values_[load.name]); }

  void perform(const Call& call, Span /*place*/) {
    replace(call.count, call.function->body()({*call.function, top(call.count), call.named}));
  }

  void perform(List list, Span /*place*/) {
    const std::span<const Datum> elements = top(list.count);
    replace(list.count, list.is_loose ? Datum(tensors_of(elements)) : array_of(elements));
  }

  void perform(const Index& index, Span /*place*/) {
    const Tensor array = top(index.count + 1).front().tensor();
    replace(index.count + 1, select_part(array, index.subscripts, top(index.count)));
  }

  [[nodiscard]] std::span<const Datum> top(std::size_t count) const {
    return std::span(stack_).last(count);
  }

  void replace(std::size_t count, Datum result) {
    stack_.erase(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    stack_.push_back(std::move(result));
  }

  const Source& source_;
  std::span<const Datum> values_;
  std::vector<Datum> stack_;
};

}  // namespace

Datum evaluate(const Source& source, const Expression& expression, std::span<const Datum> values) {
  Machine machine(source, values);
  for (const Step& step : expression.steps) {
    machine.run(step);
  }
  return std::move(machine).result();
}

}  // namespace switchback::language
