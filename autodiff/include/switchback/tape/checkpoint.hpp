#pragma once

#include <memory>
#include <optional>
#include <switchback/tape/argument.hpp>
#include <switchback/tape/blocks.hpp>
#include <tuple>
#include <vector>

namespace switchback {

namespace detail {

/// The next of `blocks`, in the form of `like`.
template <Point X>
auto take_argument(const X& like, std::size_t count, std::vector<Tensor>::const_iterator& blocks) {
  const auto first = std::exchange(blocks, blocks + static_cast<std::ptrdiff_t>(count));
  return Argument<X>::seen(like, {first, blocks});
}

template <class X>
std::size_t block_count(const X& argument) {
  if constexpr (std::same_as<X, Params>) {
    return argument.size();
  } else {
    return 1;
  }
}

}  // namespace detail

/// `function(arguments...)`, of which the tape keeps only the arguments and the result. The reverse
/// sweep calls `function` again, so it trades a second run for the memory of the first.
///
/// The arguments and the result are Tensors, Scalars, std::vector<Scalar> or Params. All that
/// depends on the variables must come in as an argument. The second call comes after the objective
/// has returned, so `function` must capture the objective's locals by value.
template <class F, Point... Arguments>
auto checkpoint(F function, const Arguments&... arguments) {
  using Result = std::invoke_result_t<const F&, typename Argument<Arguments>::Seen&...>;
  std::vector<Tensor> inputs;
  const auto append = [&](const std::vector<Tensor>& blocks) {
    inputs.insert(inputs.end(), blocks.begin(), blocks.end());
  };
  (append(Argument<Arguments>::blocks(arguments)), ...);

  // The first result gives the form, such as the names of Params, of the one that is returned.
  const auto form = std::make_shared<std::optional<Result>>();
  auto stretch = [function = std::move(function), first = std::weak_ptr(form),
                  arguments...](const std::vector<Tensor>& blocks) {
    auto next = blocks.begin();
    std::tuple<typename Argument<Arguments>::Seen...> seen{
        detail::take_argument(arguments, detail::block_count(arguments), next)...};
    const Result result = std::apply(function, seen);
    if (const auto wanted = first.lock()) {
      *wanted = result;
    }
    return Argument<Result>::blocks(result);
  };
  std::vector<Tensor> results = detail::record_checkpoint(std::move(stretch), std::move(inputs));
  return Argument<Result>::seen(form->value(), std::move(results));
}

}  // namespace switchback
