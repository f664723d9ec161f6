// This program counts the calls of operator new.
#include <cstdlib>
#include <new>
#include <switchback/optim/minimize.hpp>

#include "optim/by_hand.hpp"

using namespace by_hand;

namespace {

std::size_t allocations = 0;

/// Of twenty steps, after twenty that fill the method's memory.
template <class Options>
std::size_t allocations_of(const sb::Method& method, const Options& options) {
  const auto f = [](const Vector& x, Rows /*rows*/, Vector& gradient) {
    double value = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      gradient[i] = static_cast<double>(i + 1) * x[i];
      value += gradient[i] * x[i] / 2;
    }
    return value;
  };
  const std::size_t at_first = allocations;
  sb::Optimizer run(sb::mean_over(100, sb::with_gradient(f)), Vector(5000, 1), method, options);
  BOOST_TEST_REQUIRE(allocations > at_first);
  std::size_t when_warm = 0;
  while (run.progress().iteration < 40 && run.step()) {
    when_warm = run.progress().iteration == 20 ? allocations : when_warm;
  }
  const std::size_t count = allocations - when_warm;
  BOOST_TEST_REQUIRE(run.progress().iteration == 40U);
  return count;
}

}  // namespace

// NOLINTBEGIN(*-no-malloc): these are what new and delete are made of
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  void* memory = std::malloc(std::max<std::size_t>(size, 1));
  return memory != nullptr ? memory : throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}
// NOLINTEND(*-no-malloc)

BOOST_AUTO_TEST_CASE(steps_of_lbfgs_and_adam_allocate_nothing) {
  BOOST_TEST(allocations_of(sb::LBFGS{}, sb::Options{}) == 0U);
  BOOST_TEST(allocations_of(sb::LBFGS{}, sb::Options{.bounds = {-0.1, 2}}) == 0U);
  BOOST_TEST(allocations_of(sb::Adam{}, sb::Options{}) == 0U);
  BOOST_TEST(allocations_of(sb::Adam{}, sb::BatchOptions{.batch_size = 2}) == 0U);
}
