// Each value or adjoint that is not finite remembers its origin, and passes it on to what it
// spoils. An origin that is masked out on the way never reaches the result, and so is not reported.
#include <cmath>
#include <map>
#include <memory>
#include <switchback/engine/settings.hpp>
#include <switchback/error.hpp>
#include <switchback/explain/non_finite.hpp>

#include "ops/internal.hpp"
#include "tape/evaluate.hpp"
#include "tape/observer.hpp"
#include "tape/tape.hpp"

namespace switchback::detail {
namespace {

using Source = NonFinite::Source;

Shape shape_of(const Recorded& value) {
  const auto* tensor = std::get_if<Tensor>(&value);
  return tensor == nullptr ? Shape() : tensor->shape();
}

double element_at(const Recorded& value, std::size_t position) {
  if (const auto* scalar = std::get_if<Scalar>(&value)) {
    return ScalarAccess::value(*scalar);
  }
  Node& node = node_of(std::get<Tensor>(value));
  return with_element_type(node.dtype, [&]<class T>(T) {
    return static_cast<double>(static_cast<const T*>(evaluate(node))[position]);
  });
}

/// The element that broadcasting places at `element`.
double element_at(const Recorded& value, const Shape& element) {
  const Shape shape = shape_of(value);
  std::size_t position = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const std::size_t from_end = shape.size() - axis;
    const bool is_repeated = shape[axis] == 1 || from_end > element.size();
    position = position * shape[axis] + (is_repeated ? 0 : element[element.size() - from_end]);
  }
  return element_at(value, position);
}

std::optional<Shape> first_non_finite(const Recorded& value) {
  const Shape shape = shape_of(value);
  const std::size_t size = element_count(shape);
  for (std::size_t position = 0; position < size; ++position) {
    if (!std::isfinite(element_at(value, position))) {
      return element_index(shape, position);
    }
  }
  return std::nullopt;
}

bool is_elementwise(const Link& link) {
  return link.op != nullptr && link.op->kind == OpKind::map;
}

/// Whether `value`, an operand or the adjoint of `link`, has spoilt the result at `element`.
bool spoils(const Link& link, const Recorded& value, const Shape& element) {
  return is_elementwise(link) ? !std::isfinite(element_at(value, element))
                              : first_non_finite(value).has_value();
}

bool is_selected(const Link& link, std::size_t operand, const Shape& element) {
  return link.op != &ops::where || operand == (element_at(link.operands[0], element) != 0 ? 1 : 2);
}

/// Tells values apart by where they are on the tape. Constant Scalars all look alike.
struct ByIdentity {
  static std::pair<const Node*, std::uint64_t> identity(const Recorded& value) {
    if (const auto* scalar = std::get_if<Scalar>(&value)) {
      return {nullptr, ScalarAccess::id(*scalar)};
    }
    return {&node_of(std::get<Tensor>(value)), 0};
  }

  bool operator()(const Recorded& a, const Recorded& b) const { return identity(a) < identity(b); }
};

template <class T>
class Notes {
 public:
  [[nodiscard]] T of(const Recorded& value) const {
    const auto found = notes_.find(value);
    return found == notes_.end() ? T() : found->second;
  }

  void set(const Recorded& value, T note) {
    if (note != T() && ByIdentity::identity(value) != ByIdentity::identity(Scalar())) {
      notes_.insert_or_assign(value, std::move(note));
    }
  }

 private:
  std::map<Recorded, T, ByIdentity> notes_;
};

struct Finding {
  NonFinite report;
  std::uint64_t time;
};

using Origin = std::shared_ptr<Finding>;

Origin earlier(Origin a, Origin b) {
  return a == nullptr || (b != nullptr && b->time < a->time) ? std::move(b) : std::move(a);
}

class Tracer final : public Observer {
 public:
  void forward(const Link& link) override {
    const std::optional<Shape> element = first_non_finite(link.result);
    latest_ = nullptr;
    if (!element) {
      return;
    }
    Origin origin;
    for (std::size_t k = 0; k < link.operands.size(); ++k) {
      if (is_selected(link, k, *element) && spoils(link, link.operands[k], *element)) {
        const Origin known = values_.of(link.operands[k]);
        origin = earlier(origin, known ? known : held_by_input(link, k, *element));
      }
    }
    latest_ = origin ? origin : made_by(link, Source::forward, link.result, *element);
    values_.set(link.result, latest_);
  }

  void backward(const Link& link, std::size_t operand, const Recorded& adjoint,
                const Recorded& part) override {
    const Recorded& target = link.operands[operand];
    const std::string own_label = labels_.of(link.result);
    const std::string nearest_label = own_label.empty() ? leads_to_.of(link.result) : own_label;
    leads_to_.set(target, nearest_label);
    const std::optional<Shape> element = first_non_finite(part);
    if (!element) {
      return;
    }
    Origin origin = spoils(link, adjoint, *element) ? adjoints_.of(link.result) : nullptr;
    if (origin == nullptr) {
      origin = made_by(link, Source::backward, part, *element);
      origin->report.operand = operand;
      origin->report.label = nearest_label;
    }
    adjoints_.set(target, earlier(adjoints_.of(target), origin));
  }

  void label(const Recorded& value, std::string_view name) override {
    labels_.set(value, std::string(name));
    if (const Origin origin = values_.of(value); origin && origin->report.label.empty()) {
      origin->report.label = name;
    }
  }

  std::optional<NonFinite> run(const BlockFunction& objective, const Params& point) {
    const Recording outer;  // Scalar operations are logged only while recordings nest
    Recording recording;
    const Blocks variables = recording.watch(point.values());
    for (std::size_t i = 0; const auto& block : point) {
      label(variables[i++], block.name);
    }
    try {
      const Tensor result = objective(variables);
      require_one_number(result);
      return first_non_finite(result) ? in_value(result)
                                      : in_gradient(recording, variables, result);
    } catch (const DomainError&) {
      if (latest_ == nullptr) {
        throw;
      }
      return latest_->report;
    }
  }

 private:
  NonFinite in_value(const Tensor& result) {
    const Origin origin = values_.of(result);
    return origin ? origin->report
                  : NonFinite{.label = labels_.of(result), .value = element_at(result, 0)};
  }

  std::optional<NonFinite> in_gradient(Recording& recording, const Blocks& variables,
                                       const Tensor& result) {
    adjoints_ = {};  // those of gradients inside the objective
    const Blocks gradients = recording.differentiate(result, Wanted::gradients).gradients;
    Origin first;
    for (std::size_t i = 0; i < gradients.size(); ++i) {
      if (first_non_finite(gradients[i])) {
        // Where every part was finite, it is their sum that overflowed.
        const Origin origin = adjoints_.of(variables[i]);
        first = earlier(first, origin ? origin : overflow_in(gradients[i], variables[i]));
      }
    }
    return first ? std::optional(first->report) : std::nullopt;
  }

  Origin overflow_in(const Tensor& gradient, const Tensor& variable) {
    const Link link{"broadcast", nullptr, variable, {variable}};
    return made_by(link, Source::backward, gradient, first_non_finite(gradient).value_or(Shape()));
  }

  Origin held_by_input(const Link& link, std::size_t operand, const Shape& spoilt) {
    const Recorded& input = link.operands[operand];
    const Shape element = is_elementwise(link) ? spoilt : first_non_finite(input).value_or(Shape());
    Origin origin = made_by(link, Source::input, input, element);
    origin->report.operand = operand;
    return origin;
  }

  Origin made_by(const Link& link, Source source, const Recorded& spoilt, const Shape& element) {
    constexpr std::size_t most_inputs = 16;  // a stack of Scalars may have millions
    NonFinite report{.source = source,
                     .op = std::string(link.name),
                     .label = labels_.of(link.result),
                     .value = element_at(spoilt, element),
                     .element = element};
    for (std::size_t k = 0; k < std::min(link.operands.size(), most_inputs); ++k) {
      const Recorded& input = link.operands[k];
      const auto* whole = is_elementwise(link) ? nullptr : std::get_if<Tensor>(&input);
      report.inputs.push_back({labels_.of(input), whole == nullptr
                                                      ? Tensor(element_at(input, element))
                                                      : constant_copy(*whole)});
    }
    return std::make_shared<Finding>(Finding{std::move(report), clock_++});
  }

  Notes<Origin> values_;
  Notes<Origin> adjoints_;
  Notes<std::string> labels_;
  Notes<std::string> leads_to_;  ///< the nearest label between a value and the result
  Origin latest_;  ///< of the latest value, which is what an op that throws has been given
  std::uint64_t clock_ = 0;
};

}  // namespace

std::optional<NonFinite> find_non_finite(const BlockFunction& objective, const Params& point) {
  const EngineScope engine(Engine::reference);
  return Tracer().run(objective, point);
}

}  // namespace switchback::detail
