#pragma once

#include <hwy/targets.h>

#include <boost/test/unit_test.hpp>
#include <switchback/engine/settings.hpp>

namespace support {

/// Runs `test` with the kernels of each instruction set that is built and that this processor has.
template <class Test>
void on_each_instruction_set(Test test) {
  const std::int64_t available = hwy::SupportedTargets();
  const std::int64_t baseline = HWY_EMU128 | HWY_SCALAR;
  const auto choose = [](std::int64_t targets) {
    hwy::GetChosenTarget().Update(targets);
    switchback::clear_plan_cache();
  };
  for (const std::int64_t target : {std::int64_t{HWY_AVX3}, std::int64_t{HWY_AVX2}, baseline}) {
    if (target == baseline || (available & target) != 0) {
      choose(target);
      BOOST_TEST_CONTEXT("on " << (target == baseline ? "the baseline" : hwy::TargetName(target))) {
        test();
      }
    }
  }
  choose(available);
}

}  // namespace support
