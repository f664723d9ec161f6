// `./dev sanitize` runs the tests with the label "threads" under the thread sanitizer.
#include <future>
#include <thread>

#include "support/heap.hpp"
#include "support/tensors.hpp"

using namespace support;
using sb::Scalar;

BOOST_AUTO_TEST_SUITE(threads, *boost::unit_test::label("threads"))

BOOST_AUTO_TEST_CASE(threads_share_data_with_no_set_up) {
  const Tensor pending = sin(sb::Random(1).normal({3000, 4}));
  const auto gradient = [&] {
    return sb::grad([&](const Tensor& w) { return sum(tanh(matmul(pending, w))) * w(0); },
                    Array{1, 2, 3, 4});
  };
  std::vector<std::future<Array>> results(8);
  for (auto& result : results) {
    result = std::async(std::launch::async, gradient);
  }
  const Array serial = gradient();
  for (auto& result : results) {
    BOOST_TEST(same(result.get(), serial));
  }
}

BOOST_AUTO_TEST_CASE(a_live_tensor_on_another_thread_is_an_error) {
  const auto objective = [](const Tensor& x) {
    return std::async(std::launch::async, [&] { return sum(x * x); }).get();
  };
  BOOST_TEST(refuses([&] { return sb::grad(objective, Array{1, 2}); }, {"another thread"}));
}

BOOST_AUTO_TEST_CASE(a_live_scalar_on_another_thread_is_an_error) {
  const auto objective = [](Scalar x) {
    return std::async(std::launch::async, [&] { return x * x; }).get();
  };
  BOOST_TEST(refuses([&] { return sb::grad(objective, 1.0); }, {"another thread"}));
  BOOST_TEST(sb::grad([](Scalar x) { return x * x; }, 1.0) == 2);
}

BOOST_AUTO_TEST_CASE(a_value_that_outlived_its_recording_is_a_constant_on_any_thread) {
  Scalar kept;
  std::thread([&] { sb::grad([&](Scalar x) { return kept = x * x; }, 3.0); }).join();
  const auto elsewhere = [&] { return sb::grad([&](Scalar x) { return kept * x * x; }, 1.0); };
  BOOST_TEST(std::async(std::launch::async, elsewhere).get() == 18);
}

BOOST_AUTO_TEST_CASE(a_thread_that_ends_frees_its_tape) {
  const auto work = [] {
    const auto objective = [](const Tensor& x) { return sum(sb::stack(scalars(exp(x)))); };
    static_cast<void>(sb::grad(objective, xt::ones<double>({5000})));
  };
  const auto run = [&](int threads) {
    for (int i = 0; i < threads; ++i) {
      std::thread(work).join();
    }
    return heap_bytes();
  };
  const std::size_t warm = run(5);
  BOOST_TEST(run(200) < warm + 20'000);
}

BOOST_AUTO_TEST_SUITE_END()
