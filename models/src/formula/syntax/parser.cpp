// The shunting-yard algorithm. Operators and open brackets wait on stacks, so nothing recurses.
#include "formula/syntax/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numbers>
#include <switchback/formula/formula.hpp>

#include "formula/syntax/advice.hpp"
#include "formula/syntax/operators.hpp"

namespace switchback::language {
namespace {

using NamedConstant = std::pair<std::string_view, Constant>;

constexpr auto constants = std::to_array<NamedConstant>({
    {"pi", std::numbers::pi},
    {"inf", std::numeric_limits<double>::infinity()},
    {"nan", std::numeric_limits<double>::quiet_NaN()},
    {"true", true},
    {"false", false},
});

const Operator* find_operator(const Token& token, std::size_t operands) {
  const auto* found = std::ranges::find_if(operators, [&](const Operator& candidate) {
    return candidate.operands == operands && token.is(candidate.symbol);
  });
  return found == operators.end() ? nullptr : found;
}

struct WaitingOperator {
  const Operator* definition;
  Span place;
};

struct Bracket {
  enum class Kind : std::uint8_t { group, call, list, index };

  Kind kind;
  Span place;                   ///< of the bracket, or of the function's name
  std::size_t outer_operators;  ///< how many were waiting when it opened
  std::size_t values = 0;       ///< begun inside it so far
  bool has_decimal_comma = false;
  const Function* function = nullptr;
  std::vector<std::size_t> named = {};
  std::vector<Subscript> subscripts = {};

  [[nodiscard]] std::string_view closer() const {
    return kind == Kind::group || kind == Kind::call ? ")" : "]";
  }
};

class Parser {
 public:
  Parser(Lexer& lexer, Until until) : lexer_(lexer), until_(until) {}

  Expression parse() && {
    Next next = Next::value;
    while (next != Next::nothing) {
      next = next == Next::value ? read_value() : read_after_value();
    }
    return std::move(expression_);
  }

 private:
  enum class Next : std::uint8_t { value, after_value, nothing };
  using Kind = Bracket::Kind;

  Next read_value() {
    const Token& token = lexer_.peek();
    if (token.kind == Token::Kind::number) {
      const Token number = lexer_.take();
      expression_.steps.push_back({Constant(number.number), number.span});
      return Next::after_value;
    }
    if (token.is_name()) {
      return read_name();
    }
    if (token.is("(") || token.is("[")) {
      return open(token.is("(") ? Kind::group : Kind::list);
    }
    if (const Operator* prefix = find_operator(token, 1)) {
      waiting_.push_back({prefix, lexer_.take().span});
      return Next::value;
    }
    if (token.is("+")) {
      lexer_.take();
      return Next::value;
    }
    refuse(token.span, why_no_value(lexer_));
  }

  Next read_name() {
    const Token name = lexer_.take();
    const bool is_plain = name.kind == Token::Kind::name;
    if (is_plain && lexer_.peek().is("(")) {
      return open_call(name);
    }
    if (const auto constant = is_plain ? find_constant(name.text) : std::nullopt) {
      expression_.constants.emplace(name.text, name.span);
      expression_.steps.push_back({*constant, name.span});
      return Next::after_value;
    }
    const auto [entry, is_new] =
        expression_.positions.try_emplace(std::string(name.text), expression_.names.size());
    if (is_new) {
      expression_.names.emplace_back(name.text);
      expression_.first_uses.push_back(name.span);
    }
    expression_.steps.push_back({Load{entry->second}, name.span});
    return Next::after_value;
  }

  Next read_after_value() {
    const Token& token = lexer_.peek();
    if (const Operator* infix = find_operator(token, 2)) {
      return read_infix(*infix);
    }
    if (token.is("[")) {
      return open(Kind::index);
    }
    finish_operators(Precedence::disjunction);
    const bool ends_item = token.is(",") && brackets_.empty() && until_ == Until::comma_or_end;
    if (token.kind == Token::Kind::end || ends_item) {
      require_all_closed();
      return Next::nothing;
    }
    if (token.is(")") || token.is("]")) {
      return close();
    }
    const bool takes_comma = !brackets_.empty() && !is_inside(Kind::group);
    if (token.is(",") && takes_comma) {
      brackets_.back().has_decimal_comma |= may_be_decimal_comma(lexer_.source(), token.span);
      lexer_.take();
      return begin_item();
    }
    if (token.is(":") && is_inside(Kind::index)) {
      return read_colon();
    }
    refuse(token.span, why_no_operator(lexer_, takes_comma || until_ == Until::comma_or_end));
  }

  Next read_infix(const Operator& infix) {
    const Span place = lexer_.take().span;
    if (infix.precedence == Precedence::comparison) {
      finish_operators(Precedence::sum);
      if (has_waiting(Precedence::comparison)) {
        refuse(place, "comparisons do not chain. For a < x < b, write a < x && x < b.");
      }
    } else if (infix.precedence != Precedence::power) {  // which groups from the right
      finish_operators(infix.precedence);
    }
    waiting_.push_back({&infix, place});
    return Next::value;
  }

  /// Whether the last operator inside the current bracket binds at least as tightly as `loosest`.
  [[nodiscard]] bool has_waiting(Precedence loosest) const {
    const std::size_t outer = brackets_.empty() ? 0 : brackets_.back().outer_operators;
    return waiting_.size() > outer && waiting_.back().definition->precedence >= loosest;
  }

  void finish_operators(Precedence loosest) {
    while (has_waiting(loosest)) {
      const auto [definition, place] = waiting_.back();
      waiting_.pop_back();
      expression_.steps.push_back(
          {Call{find_function(definition->function), definition->operands}, place});
    }
  }

  [[nodiscard]] bool is_inside(Kind kind) const {
    return !brackets_.empty() && brackets_.back().kind == kind;
  }

  void push_bracket(Kind kind, Span place) {
    if (brackets_.size() == Formula::max_nesting) {
      refuse(place, fmt::format("brackets are nested deeper than the limit of {}. Remove those "
                                "that are not needed, or write it in C++.",
                                Formula::max_nesting));
    }
    brackets_.push_back({.kind = kind, .place = place, .outer_operators = waiting_.size()});
    lexer_.take();
  }

  Next open(Kind kind) {
    push_bracket(kind, lexer_.peek().span);
    return kind == Kind::group ? Next::value : begin_item();
  }

  Next open_call(const Token& name) {
    const Function* function = find_function(name.text);
    if (function == nullptr) {
      refuse(name.span, why_no_function(name.text));
    }
    push_bracket(Kind::call, {name.span.begin, lexer_.peek().span.end});
    brackets_.back().function = function;
    return function->form() == Form::text_first ? read_text() : begin_item();
  }

  Next read_text() {
    Bracket& call = brackets_.back();
    const Token text = lexer_.take();
    if (text.kind != Token::Kind::string || !lexer_.peek().is(",")) {
      refuse(text.span, fmt::format("{} takes text in quotes, and then arrays: {}.",
                                    call.function->name(), call.function->signature()));
    }
    expression_.steps.push_back({Quote{}, text.span});
    ++call.values;
    return Next::after_value;
  }

  /// After an opening bracket or a comma.
  Next begin_item() {
    Bracket& bracket = brackets_.back();
    if (bracket.kind == Kind::index) {
      bracket.subscripts.emplace_back();
      return begin_subscript_part();
    }
    if (lexer_.peek().is(bracket.closer())) {
      return close();
    }
    if (bracket.kind == Kind::call) {
      read_argument_name(bracket);
    }
    ++bracket.values;
    return Next::value;
  }

  void read_argument_name(Bracket& call) {
    Lexer ahead = lexer_;
    const Token name = ahead.take();
    if (name.kind != Token::Kind::name || !ahead.peek().is("=")) {
      if (!call.named.empty()) {
        refuse(name.span, "an argument without a name cannot follow a named one. Put it first.");
      }
      return;
    }
    const std::optional<std::size_t> position = call.function->find_option(name.text);
    if (!position) {
      refuse({name.span.begin, ahead.peek().span.end}, call.function->why_no_option(name.text));
    }
    if (*position < call.values - call.named.size() ||
        std::ranges::count(call.named, *position) > 0) {
      refuse(name.span, fmt::format("{} is given twice. Give it once.", name.text));
    }
    call.named.push_back(*position);
    ahead.take();
    lexer_ = ahead;
  }

  /// At the start of a subscript, or after one of its colons.
  Next begin_subscript_part() {
    Bracket& index = brackets_.back();
    Subscript& subscript = index.subscripts.back();
    const Token& token = lexer_.peek();
    if (token.is(":") || (subscript.colons > 0 && is_at_subscript_end())) {
      return Next::after_value;
    }
    if (subscript.colons == 0 && token.kind == Token::Kind::name && token.text == "newaxis") {
      const Span place = lexer_.take().span;
      if (!is_at_subscript_end()) {
        refuse(place, "newaxis stands alone between commas, as in v[:, newaxis].");
      }
      subscript.is_new_axis = true;
      return Next::after_value;
    }
    subscript.is_given[subscript.colons] = true;
    ++index.values;
    return Next::value;
  }

  [[nodiscard]] bool is_at_subscript_end() const {
    return lexer_.peek().is(",") || lexer_.peek().is("]");
  }

  Next read_colon() {
    const Span place = lexer_.take().span;
    if (++brackets_.back().subscripts.back().colons > 2) {
      refuse(place, "a range has two colons at most: start:stop:step.");
    }
    return begin_subscript_part();
  }

  Next close() {
    const Token closer = lexer_.take();
    if (brackets_.empty()) {
      refuse(closer.span,
             fmt::format("this '{}' closes nothing. Remove it, or open it earlier.", closer.text));
    }
    Bracket bracket = std::move(brackets_.back());
    brackets_.pop_back();
    if (!closer.is(bracket.closer())) {
      refuse(closer.span, fmt::format("'{}' is still open here, and needs '{}', not '{}'.",
                                      opener(bracket), bracket.closer(), closer.text));
    }
    const Span whole{bracket.place.begin, closer.span.end};
    if (bracket.kind == Kind::call) {
      require_argument_count(bracket, whole);
      expression_.steps.push_back(
          {Call{bracket.function, bracket.values, std::move(bracket.named)}, whole});
    } else if (bracket.kind == Kind::list) {
      expression_.steps.push_back({List{bracket.values, is_list_of_arrays()}, whole});
    } else if (bracket.kind == Kind::index) {
      expression_.steps.push_back({Index{std::move(bracket.subscripts), bracket.values}, whole});
    }
    return Next::after_value;
  }

  /// Whether the list that just closed is the whole first argument of a function that takes one.
  [[nodiscard]] bool is_list_of_arrays() const {
    return is_inside(Kind::call) && brackets_.back().function->form() == Form::list_first &&
           brackets_.back().values == 1 && !has_waiting(Precedence::disjunction) &&
           (lexer_.peek().is(",") || lexer_.peek().is(")"));
  }

  void require_argument_count(const Bracket& call, Span place) const {
    const std::size_t count = call.values - call.named.size();
    if (!call.function->takes(count)) {
      const bool is_comma_to_blame = call.has_decimal_comma && call.function->takes(count - 1);
      refuse(place,
             fmt::format("{}{}{}", call.function->why_not(count), is_comma_to_blame ? " " : "",
                         is_comma_to_blame ? decimal_comma_advice : ""));
    }
  }

  void require_all_closed() const {
    if (!brackets_.empty()) {
      const Bracket& bracket = brackets_.back();
      refuse({bracket.place.end - 1, bracket.place.end},
             fmt::format("'{}' is never closed. Add '{}'.", opener(bracket), bracket.closer()));
    }
  }

  [[nodiscard]] std::string opener(const Bracket& bracket) const {
    return shown(lexer_.source().text(bracket.place));
  }

  [[noreturn]] void refuse(Span place, std::string_view reason) const {
    lexer_.source().refuse(place, reason);
  }

  Lexer& lexer_;
  Until until_;
  Expression expression_;
  std::vector<WaitingOperator> waiting_;
  std::vector<Bracket> brackets_;
};

}  // namespace

Expression parse_expression(Lexer& lexer, Until until) {
  return Parser(lexer, until).parse();
}

std::optional<Constant> find_constant(std::string_view name) {
  const auto* found = std::ranges::find(constants, name, &NamedConstant::first);
  return found == constants.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string_view> constant_names() {
  std::vector<std::string_view> names(constants.size());
  std::ranges::transform(constants, names.begin(), &NamedConstant::first);
  return names;
}

}  // namespace switchback::language
