#include <algorithm>
#include <numeric>
#include <set>

#include "optim/by_hand.hpp"

using namespace by_hand;
using boost::test_tools::tolerance;

namespace {

using Batch = std::vector<std::int64_t>;

/// The mean of (x - row)^2 over rows 0 to 9, from 0. It notes each batch that it is asked for.
struct TenRows {
  FlatResult run(const sb::Method& method, const sb::BatchOptions& options) {
    batches.clear();
    const auto loss = [this](View x, Rows rows, std::span<double> gradient) {
      batches.emplace_back(rows.begin(), rows.end());
      const auto size = static_cast<double>(rows.size());
      double value = 0;
      gradient[0] = batches.size() == nan_at_call ? std::nan("") : 0;
      for (const std::int64_t row : rows) {
        const double error = x[0] - static_cast<double>(row);
        value += error * error / size;
        gradient[0] += 2 * error / size;
      }
      return value;
    };
    return optimize({.objective = loss, .start = point({0}), .examples = 10}, method, options);
  }

  std::vector<Batch> batches;
  std::size_t nan_at_call = 0;
};

const auto stand_still = [](std::size_t) { return 0.0; };

}  // namespace

BOOST_FIXTURE_TEST_SUITE(mini_batches, TenRows)

BOOST_AUTO_TEST_CASE(each_epoch_sees_each_example_once_in_a_new_order) {
  BOOST_TEST(run(sb::SGD{}, {.epochs = 2, .batch_size = 4, .seed = 7}).iterations == 6U);
  // The order is that of a separate implementation of the generator and the shuffle.
  BOOST_TEST(batches[0] == (Batch{0, 7, 4, 9}));
  BOOST_TEST(batches[1] == (Batch{3, 1, 2, 8}));
  BOOST_TEST(batches[2] == (Batch{6, 5}));
  std::multiset<std::int64_t> second;
  for (std::size_t batch = 3; batch < 6; ++batch) {
    second.insert(batches[batch].begin(), batches[batch].end());
  }
  BOOST_TEST(std::ranges::equal(second, Batch{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}));
  BOOST_TEST(batches[3] != batches[0]);
}

BOOST_AUTO_TEST_CASE(steps_follow_the_batches_gradients) {
  // The batches' means are 5, 3.5 and 5.5, and a step of 1/4 goes half way to each.
  const sb::BatchOptions options{.epochs = 1, .batch_size = 4, .seed = 7};
  BOOST_TEST(run(sb::SGD{.step = 0.25}, options).x[0] == 4.25);
  // v = 2.5, then 1.25 + 0.5, then 0.875 + 0.625
  BOOST_TEST(run(sb::SGD{.step = 0.25, .momentum = 0.5}, options).x[0] == 5.75);
}

BOOST_AUTO_TEST_CASE(a_schedule_counts_steps_across_epochs) {
  // With steps of 1 / 2(t + 1), x is the running mean of the rows that it has seen.
  const auto result = run(sb::SGD{sb::InverseTime{0.5}}, {.epochs = 3, .batch_size = 1});
  BOOST_TEST(result.iterations == 30U);
  BOOST_TEST(result.x[0] == 4.5, tolerance(1e-14));
}

BOOST_AUTO_TEST_CASE(an_epochs_loss_weighs_batches_by_their_size,
                     *boost::unit_test::tolerance(1e-14)) {
  sb::Progress last;
  const auto watch = [&](const sb::Progress& progress) {
    last = progress;
    return progress.iteration == 6 ? sb::Next::stop : sb::Next::proceed;
  };
  const auto result = run(sb::SGD{stand_still}, {.epochs = 5, .batch_size = 4, .callback = watch});
  BOOST_TEST(result.status == sb::Status::stopped);
  BOOST_TEST(result.epoch_losses == (Vector{28.5, 28.5}), boost::test_tools::per_element());
  BOOST_TEST(last.value == 28.5);
  BOOST_TEST(last.epoch == 2U);
  BOOST_TEST(last.total_iterations.value_or(0) == 15U);
  BOOST_TEST(result.value == 28.5);
}

BOOST_AUTO_TEST_CASE(the_result_is_of_all_the_examples_at_the_last_point) {
  for (const std::size_t epochs : {0U, 2U}) {
    const auto result = run(sb::SGD{0.05}, {.epochs = epochs, .batch_size = 3});
    const double error = result.x[0] - 4.5;
    BOOST_TEST(result.status == sb::Status::budget_spent);
    BOOST_TEST(result.value == error * error + 8.25, tolerance(1e-14));
    BOOST_TEST(result.gradient[0] == 2 * error, tolerance(1e-13));
  }
}

BOOST_AUTO_TEST_CASE(a_batch_larger_than_the_data_is_all_of_it) {
  const auto result = run(sb::SGD{0.5}, {.epochs = 1, .batch_size = SIZE_MAX});
  BOOST_TEST(result.iterations == 1U);
  BOOST_TEST(result.x[0] == 4.5, tolerance(1e-14));
}

BOOST_AUTO_TEST_CASE(sampling_with_replacement_repeats_examples_evenly) {
  run(sb::SGD{}, {.epochs = 1000, .batch_size = 10, .sampling = sb::Sampling::with_replacement});
  std::vector<int> counts(10);
  double distinct = 0;
  for (const Batch& batch : std::span(batches).first(1000)) {
    distinct += static_cast<double>(std::set(batch.begin(), batch.end()).size()) / 1000;
    std::ranges::for_each(batch, [&](std::int64_t row) { ++counts[row]; });
  }
  BOOST_TEST(distinct == 10 * (1 - std::pow(0.9, 10)), tolerance(0.03));
  BOOST_TEST(std::ranges::all_of(counts, [](int count) { return std::abs(count - 1000) < 150; }));
}

BOOST_AUTO_TEST_CASE(the_seed_decides_the_run) {
  const sb::Method method = sb::SGD{.step = 0.1, .momentum = 0.5};
  const Vector first = run(method, {.batch_size = 2, .seed = 1}).x;
  BOOST_TEST(run(method, {.batch_size = 2, .seed = 1}).x == first);
  BOOST_TEST(run(method, {.batch_size = 2, .seed = 2}).x != first);
}

BOOST_AUTO_TEST_CASE(a_nan_gradient_ends_the_run_at_the_last_good_point) {
  nan_at_call = 3;
  const auto result = run(sb::SGD{0.25, 0.5}, {.batch_size = 4, .seed = 7});
  BOOST_TEST(result.status == sb::Status::diverged);
  BOOST_TEST(result.reason.contains("gradient is not finite"));
  BOOST_TEST(result.x[0] == 2.5);
  BOOST_TEST(result.value == 12.25, tolerance(1e-14));
}

BOOST_AUTO_TEST_CASE(stopping_rules_compare_whole_epochs) {
  const auto result = run(sb::SGD{stand_still}, {.batch_size = 4, .stop = sb::SmallDecrease{}});
  BOOST_TEST(result.status == sb::Status::stopped);
  BOOST_TEST(result.iterations == 6U);
}

BOOST_AUTO_TEST_CASE(bad_options_are_refused) {
  check_refused([&] { run(sb::SGD{}, {.batch_size = 0}); },
                "batch_size is 0, but must be at least");
  check_refused([&] { run(sb::SGD{sb::Wolfe{}}, {}); }, "must be a number or a schedule");
  BOOST_TEST(batches.empty());
}

BOOST_AUTO_TEST_SUITE_END()
