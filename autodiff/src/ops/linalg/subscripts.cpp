#include "ops/linalg/subscripts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <switchback/error.hpp>

namespace switchback::detail {
namespace {

constexpr std::size_t max_einsum_operands = 64;
constexpr std::size_t max_text = 10'000;
constexpr std::string_view ellipsis = "...";
constexpr std::string_view arrow = "->";

bool is_letter(char c) {
  return ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z');
}

/// The letters of one operand, or of the result.
struct Term {
  std::string letters;
  std::size_t ellipsis_at = std::string::npos;

  [[nodiscard]] bool has_ellipsis() const { return ellipsis_at != std::string::npos; }

  /// The axes of an ellipsis are numbered from the last, as broadcasting aligns them.
  [[nodiscard]] Labels labels(std::size_t unnamed) const {
    Labels result = letters;
    for (std::size_t axis = 0; axis < unnamed; ++axis) {
      result.insert(ellipsis_at, static_cast<Label>(axis));
    }
    return result;
  }
};

class Reader {
 public:
  Reader(std::string_view text, std::span<const Tensor> operands)
      : text_(text), operands_(operands) {
    result_.extents.fill(1);
  }

  Subscripts run() && {
    const std::size_t arrow_at = text_.find(arrow);
    read_operands(text_.substr(0, arrow_at));
    const Term output = arrow_at == std::string_view::npos
                            ? implicit_output()
                            : read_term(text_.substr(arrow_at + arrow.size()));
    check_output(output);
    result_.result = output.labels(most_unnamed_);
    return std::move(result_);
  }

 private:
  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> reason, Args&&... args) const {
    throw Error(
        fmt::format("einsum(\"{}\"): {}", text_, fmt::format(reason, std::forward<Args>(args)...)));
  }

  [[nodiscard]] Term read_term(std::string_view rest) const {
    Term term;
    while (!rest.empty()) {
      if (rest.starts_with(ellipsis) && !term.has_ellipsis()) {
        term.ellipsis_at = term.letters.size();
        rest.remove_prefix(ellipsis.size());
        continue;
      }
      if (is_letter(rest[0])) {
        term.letters += rest[0];
      } else if (rest[0] != ' ') {
        refuse(R"(cannot read "{}". Write letters and at most one "..." for each operand, commas )"
               R"(between operands, and "->" before the result.)",
               rest);
      }
      rest.remove_prefix(1);
    }
    return term;
  }

  void read_operands(std::string_view rest) {
    const auto count = static_cast<std::size_t>(std::ranges::count(rest, ',')) + 1;
    if (count != operands_.size()) {
      refuse("the number of operands is {}, but the subscripts are for {}. Give one term for each.",
             operands_.size(), count);
    }
    for (std::size_t k = 0; k < count; ++k) {
      const std::string_view term = rest.substr(0, rest.find(','));
      add_operand(read_term(term), k);
      rest.remove_prefix(std::min(rest.size(), term.size() + 1));
    }
  }

  void add_operand(const Term& term, std::size_t k) {
    const Shape& shape = operands_[k].shape();
    const std::size_t named = term.letters.size();
    if (named > shape.size() || (named < shape.size() && !term.has_ellipsis())) {
      refuse(R"(operand {} has the shape {}, but the letters "{}". Give one letter for each axis, )"
             R"(or "..." for the rest.)",
             k + 1, to_string(shape), term.letters);
    }
    most_unnamed_ = std::max(most_unnamed_, shape.size() - named);
    const Labels& labels = result_.operands.emplace_back(term.labels(shape.size() - named));
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      const auto first = std::ranges::find(labels, labels[axis]) - labels.begin();
      if (shape[static_cast<std::size_t>(first)] != shape[axis]) {
        refuse("operand {} has the shape {}, but the axes that share '{}' must be equally long.",
               k + 1, to_string(shape), static_cast<char>(labels[axis]));
      }
      add_axis(labels[axis], shape[axis], k);
    }
  }

  void add_axis(Label label, std::size_t extent, std::size_t k) {
    std::size_t& known = result_.extents[label];
    if (extent != known && extent != 1 && known != 1) {
      const auto letter = static_cast<char>(label);
      refuse(
          "{} is {} long in operand {}, of shape {}, but {} long in an earlier one. The two must "
          "be equal, or one of them 1.",
          is_letter(letter) ? fmt::format("'{}'", letter) : R"(an axis of "...")", extent, k + 1,
          to_string(operands_[k].shape()), known);
    }
    known = extent == 1 ? known : extent;
    ++uses_[label];
  }

  /// The ellipsis, then the letters that appear once, in ASCII order.
  [[nodiscard]] Term implicit_output() const {
    Term term{.letters = {}, .ellipsis_at = 0};
    for (std::size_t label = 'A'; label <= 'z'; ++label) {
      if (uses_[label] == 1) {
        term.letters += static_cast<char>(label);
      }
    }
    return term;
  }

  void check_output(const Term& output) const {
    if (most_unnamed_ != 0 && !output.has_ellipsis()) {
      refuse(R"(the operands have axes under "...", so the result needs "..." too. To sum over )"
             "them, give them letters.");
    }
    for (const char letter : output.letters) {
      if (uses_[static_cast<Label>(letter)] == 0) {
        refuse("'{}' is in the result but in no operand. Use the operands' letters.", letter);
      }
      if (std::ranges::count(output.letters, letter) > 1) {
        refuse("'{}' is in the result twice. Use diag_embed to make a diagonal matrix.", letter);
      }
    }
  }

  std::string_view text_;
  std::span<const Tensor> operands_;
  Subscripts result_{};
  std::array<std::size_t, label_count> uses_{};
  std::size_t most_unnamed_ = 0;
};

}  // namespace

Subscripts read_subscripts(std::string_view text, std::span<const Tensor> operands) {
  if (operands.size() > max_einsum_operands || text.size() > max_text) {
    throw Error(fmt::format(
        "einsum: {} operands and {} characters are past the limits of {} and {}. Split the sum.",
        operands.size(), text.size(), max_einsum_operands, max_text));
  }
  return Reader(text, operands).run();
}

}  // namespace switchback::detail
