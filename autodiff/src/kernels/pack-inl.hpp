// A SIMD vector with operators, so that a kernel's formula reads like the mathematics.
// Like every -inl header, it is compiled once for each instruction set.
#if defined(SWITCHBACK_PACK_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_PACK_INL_HPP
#undef SWITCHBACK_PACK_INL_HPP
#else
#define SWITCHBACK_PACK_INL_HPP
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <limits>
#include <switchback/dtype.hpp>

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// One truth value for each lane of a Pack<T>.
template <class T>
struct Truth {
  using Lane = T;

  hn::Mask<hn::ScalableTag<T>> raw;
};

#if HWY_ARCH_X86 && HWY_TARGET == HWY_AVX2
/// Stores fewer than all the lanes. AVX2's masked store takes some processors 20 cycles.
template <class Tag>
HWY_INLINE void store_in_pieces(hn::Vec<Tag> vector, Tag /*tag*/, hn::TFromD<Tag>* to,
                                std::size_t count) {
  if constexpr (constexpr std::size_t half = hn::MaxLanes(Tag()) / 2; half > 0) {
    const hn::Half<Tag> half_tag;
    auto rest = hn::LowerHalf(half_tag, vector);
    if (count >= half) {
      hn::StoreU(rest, half_tag, to);
      rest = hn::UpperHalf(half_tag, vector);
      to += half;
      count -= half;
    }
    store_in_pieces(rest, half_tag, to, count);
  }
}
#endif

template <class T>
struct Pack {
  using Lane = T;
  using Tag = hn::ScalableTag<T>;
  static constexpr std::size_t lanes = hn::MaxLanes(Tag());

  /// Leaves the lanes unset: a constructor's loop would keep an array of packs out of registers.
  Pack() = default;
  HWY_INLINE explicit Pack(hn::Vec<Tag> vector) : raw(vector) {}

  template <Number N>
  HWY_INLINE explicit Pack(N number) : raw(hn::Set(Tag(), static_cast<T>(number))) {}

  static HWY_INLINE Pack load(const T* from) { return Pack(hn::LoadU(Tag(), from)); }
  HWY_INLINE void store(T* to) const { hn::StoreU(raw, Tag(), to); }

  static HWY_INLINE Truth<T> first(std::size_t count) { return {hn::FirstN(Tag(), count)}; }

  /// Touches only `count` elements; the other lanes are 0.
  static HWY_INLINE Pack load(const T* from, std::size_t count) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    return Pack(hn::MaskedLoad(first(count).raw, Tag(), from));
#else
    std::array<T, lanes> padded{};
    std::copy_n(from, std::min(count, lanes), padded.data());
    return load(padded.data());
#endif
  }

  HWY_INLINE void store(T* to, std::size_t count) const {
#if HWY_ARCH_X86 && HWY_TARGET == HWY_AVX2
    if (count == lanes) {
      store(to);
    } else {
      store_in_pieces(raw, Tag(), to, count);
    }
#elif HWY_ARCH_X86 && HWY_TARGET < HWY_AVX2
    hn::BlendedStore(raw, first(count).raw, Tag(), to);
#else
    std::array<T, lanes> padded{};
    store(padded.data());
    std::copy_n(padded.data(), std::min(count, lanes), to);
#endif
  }

  hn::Vec<Tag> raw;
};

/// Not a std::array, whose members are not compiled for the present instruction set.
template <class T, std::size_t Count>
using Packs = Pack<T>[Count];  // NOLINT(modernize-avoid-c-arrays)

template <class T, std::size_t Count>
HWY_INLINE void clear(Packs<T, Count>& packs) {
  HWY_UNROLL(24)
  for (std::size_t i = 0; i < Count; ++i) {
    packs[i] = Pack<T>(0);
  }
}

template <class T, std::size_t Count>
HWY_INLINE void store(const Packs<T, Count>& packs, T* to) {
  HWY_UNROLL(4)
  for (std::size_t i = 0; i < Count; ++i) {
    packs[i].store(to + i * Pack<T>::lanes);
  }
}

template <class T>
Pack<T> pack_of(Pack<T>, Pack<T>);
template <class T, Number N>
Pack<T> pack_of(Pack<T>, N);
template <class T, Number N>
Pack<T> pack_of(N, Pack<T>);

/// The type of an operation on two packs, or on a pack and a number.
template <class A, class B>
using PackOf = decltype(pack_of(std::declval<A>(), std::declval<B>()));

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class A, class B, class P = PackOf<A, B>>
HWY_INLINE P operator+(A a, B b) {
  return P(hn::Add(P(a).raw, P(b).raw));
}

template <class A, class B, class P = PackOf<A, B>>
HWY_INLINE P operator-(A a, B b) {
  return P(hn::Sub(P(a).raw, P(b).raw));
}

template <class A, class B, class P = PackOf<A, B>>
HWY_INLINE P operator*(A a, B b) {
  return P(hn::Mul(P(a).raw, P(b).raw));
}

template <class A, class B, class P = PackOf<A, B>>
HWY_INLINE P operator/(A a, B b) {
  return P(hn::Div(P(a).raw, P(b).raw));
}

template <class T>
HWY_INLINE Pack<T> operator-(Pack<T> x) {
  return Pack<T>(hn::Neg(x.raw));
}

template <class T>
HWY_INLINE Truth<T> operator!(Truth<T> x) {
  return {hn::Not(x.raw)};
}

template <class T>
HWY_INLINE Truth<T> operator&&(Truth<T> a, Truth<T> b) {
  return {hn::And(a.raw, b.raw)};
}

template <class T>
HWY_INLINE Truth<T> operator||(Truth<T> a, Truth<T> b) {
  return {hn::Or(a.raw, b.raw)};
}

template <class A, class B, class P = PackOf<A, B>>
HWY_INLINE Truth<typename P::Lane> operator==(A a, B b) {
  return {hn::Eq(P(a).raw, P(b).raw)};
}

/// True for NaN, unlike Highway's own.
template <class A, class B, class P = PackOf<A, B>>
HWY_INLINE Truth<typename P::Lane> operator!=(A a, B b) {
  return !(a == b);
}

template <class A, class B, class P = PackOf<A, B>>
HWY_INLINE Truth<typename P::Lane> operator<(A a, B b) {
  return {hn::Lt(P(a).raw, P(b).raw)};
}

template <class A, class B, class P = PackOf<A, B>>
HWY_INLINE Truth<typename P::Lane> operator>(A a, B b) {
  return b < a;
}

template <class A, class B, class P = PackOf<A, B>>
HWY_INLINE Truth<typename P::Lane> operator<=(A a, B b) {
  return a < b || a == b;
}

template <class T>
HWY_INLINE Truth<T> isnan(Pack<T> x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

template <class T>
HWY_INLINE bool any(Truth<T> truth) {
  return !hn::AllFalse(typename Pack<T>::Tag(), truth.raw);
}

template <class T>
HWY_INLINE bool all(Truth<T> truth) {
  return hn::AllTrue(typename Pack<T>::Tag(), truth.raw);
}

/// Whether a NaN is among the packs. So may be infinities of both signs, which is as rare.
template <class T, std::size_t Count>
HWY_INLINE bool may_hold_nan(const Packs<T, Count>& packs) {
  Pack<T> total = packs[0];
  HWY_UNROLL(24)
  for (std::size_t i = 1; i < Count; ++i) {
    total = total + packs[i];
  }
  return !all(total == total);  // NOLINT(misc-redundant-expression)
}

template <class T, class A, class B>
HWY_INLINE Pack<T> where(Truth<T> condition, A a, B b) {
  return Pack<T>(hn::IfThenElse(condition.raw, Pack<T>(a).raw, Pack<T>(b).raw));
}

template <class T>
HWY_INLINE Pack<T> abs(Pack<T> x) {
  return Pack<T>(hn::Abs(x.raw));
}

template <class A, class B, class P = PackOf<A, B>>
HWY_INLINE P copysign(A magnitude, B sign) {
  return P(hn::CopySign(P(magnitude).raw, P(sign).raw));
}

template <class T>
HWY_INLINE Pack<T> sqrt(Pack<T> x) {
  return Pack<T>(hn::Sqrt(x.raw));
}

/// a b + c, rounded once where the processor can.
template <class T>
HWY_INLINE Pack<T> multiply_add(Pack<T> a, Pack<T> b, Pack<T> c) {
  return Pack<T>(hn::MulAdd(a.raw, b.raw, c.raw));
}

/// NaN if either is.
template <class A, class B, class P = PackOf<A, B>>
HWY_INLINE P maximum(A a, B b) {
  return where(a > b || isnan(P(a)), a, b);
}

/// The product of the chain rule: see the Tensor function of this name.
template <class T>
HWY_INLINE Pack<T> chain(Pack<T> adjoint, Pack<T> slope) {
  const Pack<T> product = adjoint * slope;
  // Only 0 times inf or NaN differs from the product, and that is rare enough for a branch.
  if (HWY_LIKELY(!any(isnan(product)))) {
    return product;
  }
  return where(adjoint == 0 || (slope == 0 && !isnan(adjoint)), 0, product);
}

template <class T>
HWY_INLINE T sum_of_lanes(Pack<T> x) {
  return hn::GetLane(hn::SumOfLanes(typename Pack<T>::Tag(), x.raw));
}

/// NaN if any lane is.
template <class T>
HWY_INLINE T maximum_of_lanes(Pack<T> x) {
  return any(isnan(x)) ? std::numeric_limits<T>::quiet_NaN()
                       : hn::GetLane(hn::MaxOfLanes(typename Pack<T>::Tag(), x.raw));
}

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
