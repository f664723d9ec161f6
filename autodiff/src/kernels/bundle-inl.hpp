// Several packs that go through a formula side by side. A long formula is one chain of dependent
// instructions, and the processor does not look far enough ahead to overlap its uses by itself.
#if defined(SWITCHBACK_BUNDLE_INL_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef SWITCHBACK_BUNDLE_INL_HPP
#undef SWITCHBACK_BUNDLE_INL_HPP
#else
#define SWITCHBACK_BUNDLE_INL_HPP
#endif

#include "kernels/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace switchback::detail::HWY_NAMESPACE {

/// Four packs, or their truth values.
template <class Part>
struct Bundle {
  using Lane = Part::Lane;
  static constexpr std::size_t lanes = 4 * Pack<Lane>::lanes;

  HWY_INLINE Bundle(Part a, Part b, Part c, Part d) : first(a), second(b), third(c), fourth(d) {}

  template <Number N>
  HWY_INLINE explicit Bundle(N number)
      : first(number), second(number), third(number), fourth(number) {}

  static HWY_INLINE Bundle load(const Lane* from) {
    return {Part::load(from), Part::load(from + Part::lanes), Part::load(from + 2 * Part::lanes),
            Part::load(from + 3 * Part::lanes)};
  }

  HWY_INLINE void store(Lane* to) const {
    first.store(to);
    second.store(to + Part::lanes);
    third.store(to + 2 * Part::lanes);
    fourth.store(to + 3 * Part::lanes);
  }

  Part first;
  Part second;
  Part third;
  Part fourth;
};

template <class X>
concept IsBundle = std::same_as<X, Bundle<decltype(X::first)>>;

/// Bundles and numbers, with a bundle among them.
template <class... Xs>
concept Bundled = (IsBundle<Xs> || ...);

/// Four copies of a number, where a bundle is expected.
template <class X>
HWY_INLINE auto as_parts(X x) {
  if constexpr (IsBundle<X>) {
    return x;
  } else {
    struct Copies {
      X first, second, third, fourth;
    };
    return Copies{x, x, x, x};
  }
}

/// A function of packs, applied to each part of bundles.
template <class... Xs>
HWY_INLINE auto each_part(auto function, Xs... x) {
  return Bundle{function(as_parts(x).first...), function(as_parts(x).second...),
                function(as_parts(x).third...), function(as_parts(x).fourth...)};
}

// A function cannot be passed by its name while that is overloaded.
#undef SWITCHBACK_BUNDLED
#define SWITCHBACK_BUNDLED(NAME)                                                 \
  template <class... Xs>                                                         \
    requires Bundled<Xs...>                                                      \
  HWY_INLINE auto NAME(Xs... x) {                                                \
    return each_part([](auto... part) HWY_ATTR { return NAME(part...); }, x...); \
  }
#undef SWITCHBACK_BUNDLED_OPERATOR
#define SWITCHBACK_BUNDLED_OPERATOR(SIGN)                                     \
  template <class A, class B>                                                 \
    requires Bundled<A, B>                                                    \
  HWY_INLINE auto operator SIGN(A a, B b) {                                   \
    return each_part([](auto x, auto y) HWY_ATTR { return x SIGN y; }, a, b); \
  }

SWITCHBACK_BUNDLED_OPERATOR(+)
SWITCHBACK_BUNDLED_OPERATOR(-)
SWITCHBACK_BUNDLED_OPERATOR(*)
SWITCHBACK_BUNDLED_OPERATOR(/)
SWITCHBACK_BUNDLED_OPERATOR(==)
SWITCHBACK_BUNDLED_OPERATOR(<)
SWITCHBACK_BUNDLED_OPERATOR(>)
SWITCHBACK_BUNDLED_OPERATOR(&&)
SWITCHBACK_BUNDLED(abs)
SWITCHBACK_BUNDLED(copysign)
SWITCHBACK_BUNDLED(isnan)
SWITCHBACK_BUNDLED(maximum)
SWITCHBACK_BUNDLED(multiply_add)
SWITCHBACK_BUNDLED(where)

template <class Part>
HWY_INLINE Bundle<Part> operator-(Bundle<Part> x) {
  return {-x.first, -x.second, -x.third, -x.fourth};
}

template <class Part>
HWY_INLINE Bundle<Part> operator!(Bundle<Part> x) {
  return {!x.first, !x.second, !x.third, !x.fourth};
}

template <class T>
HWY_INLINE bool all(Bundle<Truth<T>> truth) {
  return all((truth.first && truth.second) && (truth.third && truth.fourth));
}

}  // namespace switchback::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
