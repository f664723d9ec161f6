#pragma once

#include <array>
#include <switchback/ops/integers.hpp>
#include <switchback/ops/operand.hpp>
#include <switchback/ops/slice.hpp>
#include <switchback/tape/xtensor.hpp>

namespace switchback {

namespace detail {

inline std::optional<std::int64_t> bound(Integer position) {
  return position.value;
}

inline std::optional<std::int64_t> bound(xt::placeholders::xtuph /*open*/) {
  return std::nullopt;
}

inline Slice to_slice(Integer index) {
  return {.kind = Slice::Kind::index, .start = index.value};
}

inline Slice to_slice(xt::xall_tag /*all*/) {
  return {};
}

inline Slice to_slice(xt::xnewaxis_tag /*newaxis*/) {
  return {.kind = Slice::Kind::new_axis};
}

inline Slice to_slice(xt::xellipsis_tag /*ellipsis*/) {
  return {.kind = Slice::Kind::ellipsis};
}

template <class Start, class Stop, class Step>
Slice to_slice(const xt::xrange_adaptor<Start, Stop, Step>& range) {
  return {.start = bound(range.start()),
          .stop = bound(range.stop()),
          .step = bound(range.step()).value_or(1)};
}

template <class T>
concept SliceLike = requires(const T& slice) { detail::to_slice(slice); };

}  // namespace detail

/// Part of a tensor. Each slice is an index, `xt::range(start, stop, step)`, `xt::all()`,
/// `xt::newaxis()` or `xt::ellipsis()`. As in NumPy, negative positions count from the end, a range
/// is cut to fit, and an index must be in range.
template <class T, class... Slices>
  requires IsTensor<T>
Tensor view(T&& x, Slices&&... slices) {
  const std::array<detail::Slice, sizeof...(Slices)> all{detail::to_slice(slices)...};
  return detail::slice(std::forward<T>(x), all);
}

/// `x` with `values` in place of `view(x, slices...)`, whose shape they must broadcast to.
template <detail::SliceLike... Slices>
Tensor update(Tensor x, detail::Operand values, const Slices&... slices) {
  const std::array<detail::Slice, sizeof...(Slices)> all{detail::to_slice(slices)...};
  return detail::update_slice(std::move(x), std::move(values), std::span<const detail::Slice>(all));
}

}  // namespace switchback
