// Run-time choice of instruction set.
//
// A file with kernels includes this header, defines HWY_TARGET_INCLUDE as its own path and includes
// <hwy/foreach_target.h>, which compiles the file once for each instruction set.
#pragma once

// On x86-64: AVX-512, AVX2 and a portable baseline. Elsewhere: what the compiler targets, since
// packs are members of structs, which rules out vectors of a size known only at run time.
#ifndef HWY_DISABLED_TARGETS
#ifdef __x86_64__
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_EMU128 | HWY_SCALAR))
#else
#define HWY_COMPILE_ONLY_STATIC
#endif
#endif

#include <hwy/targets.h>

#include <array>

#include "kernels/kernel.hpp"

namespace switchback::detail {

template <class Function>
Function for_this_processor(const std::array<Function, HWY_MAX_DYNAMIC_TARGETS + 1>& versions) {
  hwy::ChosenTarget& chosen = hwy::GetChosenTarget();
  if (!chosen.IsInitialized()) {
    chosen.Update(hwy::SupportedTargets());
  }
  // Highway's index 0 stands for "not chosen yet".
  return versions[chosen.GetIndex() - 1];
}

}  // namespace switchback::detail

/// The version of a per-target function that suits this processor. Unlike HWY_EXPORT, it takes a
/// qualified name.
#define SWITCHBACK_DISPATCH(FUNCTION)                                                 \
  ::switchback::detail::for_this_processor<decltype(&HWY_STATIC_DISPATCH(FUNCTION))>( \
      {HWY_CHOOSE_TARGET_LIST(FUNCTION), HWY_CHOOSE_FALLBACK(FUNCTION)})

/// The KernelFinder of a per-target struct that has a `find_kernel`.
#define SWITCHBACK_KERNEL_FINDER(STRUCT)                                          \
  [](::switchback::DType dtype, const ::switchback::detail::Geometry& geometry) { \
    return SWITCHBACK_DISPATCH(STRUCT::find_kernel)(dtype, geometry);             \
  }
