#include "kernels/product.hpp"

#include <bit>
#include <cfenv>
#include <vector>

#include "engine/memory.hpp"
#include "kernels/lines.hpp"
#include "kernels/plain_product.hpp"
#include "kernels/wide.hpp"

namespace switchback::detail {
namespace {

// A jet has a coefficient for each set of directions, which its index holds as bits.
using ShortJet = std::array<Wide, 1>;
using LongJet = std::vector<Wide>;

template <class Jet>
Jet constant_jet(const Geometry& geometry, double value) {
  Jet jet{};
  if constexpr (std::same_as<Jet, LongJet>) {
    jet.resize(std::size_t{1} << geometry.parameter);
  }
  jet[0] = Wide(value);
  return jet;
}

/// A zero adjoint or direction takes no part, whatever it meets.
Wide weighted(Wide weight, Wide factor) {
  return weight.is_zero() ? weight : weight * factor;
}

template <class T>
class Factors {
 public:
  Factors(const Geometry& geometry, const Pointers& pointers)
      : x_(static_cast<const T*>(pointers[1])),
        directions_(static_cast<const T*>(pointers[2])),
        size_(geometry.rows * geometry.depth * geometry.width) {}

  template <bool IsAdjoint, class Jet>
  void multiply(Jet& jet, std::size_t position) const {
    const Wide x(x_[position]);
    for (std::size_t set = jet.size() - 1; set > 0; --set) {
      jet[set] = weighted(jet[set], x);
      for (std::size_t rest = set; rest != 0; rest &= rest - 1) {
        const auto j = static_cast<std::size_t>(std::countr_zero(rest));
        const Wide direction(directions_[j * size_ + position]);
        const Wide without = jet[set ^ std::size_t{1} << j];
        jet[set] = jet[set] + (without.is_zero() ? without : weighted(direction, without));
      }
    }
    jet[0] = IsAdjoint ? weighted(jet[0], x) : jet[0] * x;
  }

 private:
  const T* x_;
  const T* directions_;
  std::size_t size_;
};

template <ProductKind Kind, class T, class Jet>
struct Forward {
  template <std::size_t Bundle>
  static constexpr auto plain = multiply_plainly<Kind, T, Bundle>;

  static void run(const Geometry& geometry, const Pointers& pointers) {
    auto* result = static_cast<T*>(pointers[0]);
    const Factors<T> factors(geometry, pointers);
    for_each_line(geometry, [&](const Line& line) {
      Jet product = constant_jet<Jet>(geometry, 1);
      for (std::size_t i = 0; i < line.length; ++i) {
        factors.template multiply<false>(product, line[i]);
        if constexpr (Kind == ProductKind::running) {
          result[line[i]] = static_cast<T>(product.back().value());
        }
      }
      if constexpr (Kind == ProductKind::total) {
        result[line.number] = static_cast<T>(product.back().value());
      }
    });
  }
};

/// Element i gets the product of the factors before it, times the adjoint that reaches it through
/// those after it.
template <ProductKind Kind, class T, class Jet>
struct Reverse {
  template <std::size_t Bundle>
  static constexpr auto plain = pull_back_plainly<Kind, T, Bundle>;

  static void run(const Geometry& geometry, const Pointers& pointers) {
    auto* result = static_cast<T*>(pointers[0]);
    const auto* adjoint = static_cast<const T*>(pointers[3]);
    const Factors<T> factors(geometry, pointers);
    const auto memory = allocate_aligned(geometry.depth * sizeof(Wide) << geometry.parameter);
    auto* prefixes = static_cast<Wide*>(memory.get());
    for_each_line(geometry, [&](const Line& line) {
      Jet before = constant_jet<Jet>(geometry, 1);
      for (std::size_t i = 0; i < line.length; ++i) {
        for (std::size_t set = 0; set < before.size(); ++set) {
          prefixes[i * before.size() + set] = before[set];
        }
        factors.template multiply<false>(before, line[i]);
      }
      Jet after =
          constant_jet<Jet>(geometry, Kind == ProductKind::total ? adjoint[line.number] : 0);
      for (std::size_t i = line.length; i-- > 0;) {
        if constexpr (Kind == ProductKind::running) {
          after[0] = after[0] + Wide(adjoint[line[i]]);
        }
        result[line[i]] = static_cast<T>(last_of_product(after, prefixes + i * after.size()));
        factors.template multiply<true>(after, line[i]);
      }
    });
  }

  static double last_of_product(const Jet& after, const Wide* before) {
    Wide total;
    for (std::size_t set = 0; set < after.size(); ++set) {
      const Wide slope = before[after.size() - 1 - set];
      // An infinite adjoint that meets a slope of exactly zero gives zero.
      const bool vanishes = slope.is_zero() && std::isinf(after[set].value());
      total = total + (vanishes ? slope : weighted(after[set], slope));
    }
    return total.value();
  }
};

/// Unsigned, so that it wraps around.
template <ProductKind Kind>
void multiply_integers(const Geometry& geometry, const Pointers& pointers) {
  auto* result = static_cast<std::uint64_t*>(pointers[0]);
  const auto* x = static_cast<const std::uint64_t*>(pointers[1]);
  for_each_line(geometry, [&](const Line& line) {
    std::uint64_t product = 1;
    for (std::size_t i = 0; i < line.length; ++i) {
      product *= x[line[i]];
      if constexpr (Kind == ProductKind::running) {
        result[line[i]] = product;
      }
    }
    if constexpr (Kind == ProductKind::total) {
      result[line.number] = product;
    }
  });
}

/// Plain arithmetic is several times faster, and the processor notes when it was not enough.
template <class Pass, std::size_t Bundle>
void run_plainly_if_possible(const Geometry& geometry, const Pointers& pointers) {
  constexpr int troubles = FE_OVERFLOW | FE_UNDERFLOW | FE_INVALID;
  std::fexcept_t earlier{};
  std::fegetexceptflag(&earlier, troubles);
  std::feclearexcept(troubles);
  const bool has_no_nan = Pass::template plain<Bundle>(geometry, pointers);
  if (!has_no_nan || std::fetestexcept(troubles) != 0) {
    Pass::run(geometry, pointers);
  }
  std::fesetexceptflag(&earlier, troubles);
}

template <class Pass>
Kernel first_order_kernel(const Geometry& geometry) {
  constexpr std::size_t repays_the_flags = 128;
  const std::size_t size = geometry.rows * geometry.depth * geometry.width;
  if (size < repays_the_flags) {
    return Pass::run;
  }
  return geometry.width == 1 ? run_plainly_if_possible<Pass, 1>
                             : run_plainly_if_possible<Pass, wide_bundle>;
}

template <template <ProductKind, class, class> class Pass, ProductKind Kind>
Kernel find(DType dtype, const Geometry& geometry) {
  if (dtype == DType::int64) {
    return multiply_integers<Kind>;
  }
  const bool is_narrow = dtype == DType::float32;
  if (geometry.parameter == 0) {
    return is_narrow ? first_order_kernel<Pass<Kind, float, ShortJet>>(geometry)
                     : first_order_kernel<Pass<Kind, double, ShortJet>>(geometry);
  }
  return is_narrow ? Pass<Kind, float, LongJet>::run : Pass<Kind, double, LongJet>::run;
}

}  // namespace

Kernel find_product(ProductKind kind, DType dtype, const Geometry& geometry) {
  return kind == ProductKind::total ? find<Forward, ProductKind::total>(dtype, geometry)
                                    : find<Forward, ProductKind::running>(dtype, geometry);
}

Kernel find_product_adjoint(ProductKind kind, DType dtype, const Geometry& geometry) {
  return kind == ProductKind::total ? find<Reverse, ProductKind::total>(dtype, geometry)
                                    : find<Reverse, ProductKind::running>(dtype, geometry);
}

}  // namespace switchback::detail
