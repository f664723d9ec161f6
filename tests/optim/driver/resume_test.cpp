// A run that goes on from a checkpoint is the run that was never interrupted.
#include <spawn.h>
#include <sys/wait.h>

#include <array>

#include "optim/driver/runs.hpp"

using namespace by_hand;
namespace fs = std::filesystem;

namespace {

const sb::Options forty_steps{.max_iterations = 40, .history = true};
/// Four steps an epoch.
const sb::BatchOptions hundred_batches{.epochs = 25, .batch_size = 3, .seed = 5, .history = true};

/// Runs with the options that `cut` makes of `options`, and resumes with `options` themselves.
template <class Options, class Cut>
FlatResult resumed(const Problem& task, const sb::Method& method, Options options, const Cut& cut) {
  const Scratch scratch;
  options.checkpoint.path = scratch.file;
  Options first = options;
  cut(first);
  optimize(task, method, first);
  return optimize(task, method, options);
}

/// Each method, stopped after step 3 and after step 9.
template <class Options>
void check_resumes(const Problem& task, const Methods& methods, const Options& options) {
  for (const auto& [name, method] : methods) {
    const auto whole = optimize(task, method, options);
    for (const std::size_t step : {3U, 9U}) {
      const auto found =
          resumed(task, method, options, [=](Options& cut) { cut.callback = stop_at(step); });
      BOOST_TEST_INFO_SCOPE(name << ", " << step);
      check_same(found, whole);
      BOOST_TEST(found.evaluations == whole.evaluations);
    }
  }
}

template <class Change>
void check_both_kinds(const Problem& task, const Change& change) {
  sb::Options options = forty_steps;
  sb::BatchOptions batch_options = hundred_batches;
  change(options);
  change(batch_options);
  check_resumes(task, all_methods(), options);
  check_resumes(task, scheduled_methods(), batch_options);
}

/// Lowest part of the way to the minimum of `parabola_fit`.
sb::EarlyStopping validation(std::size_t patience) {
  return {[](const Vector& x) { return std::abs(x[0] - 0.7); }, Vector(3), {.patience = patience}};
}

/// A Mover that learns from the previous point: secant steps along the first element.
struct Secant {
  static std::optional<double> move(const sb::Iterate& at, sb::Landscape& landscape) {
    const double step = at.previous_x.empty() ? 0.01
                                              : (at.x[0] - at.previous_x[0]) /
                                                    (at.gradient[0] - at.previous_gradient[0]);
    landscape.visit(Vector{at.x[0] - step * at.gradient[0]});
    return step;
  }
};

/// The runs that cross from one process to another.
template <class Use>
void for_each_crossing(const Use& use) {
  for (const auto& [name, method] : scheduled_methods()) {
    use(name, parabola_fit(), method, hundred_batches);
  }
  for (const auto& [name, method] : searching_methods()) {
    use(name, bowl({1, 3, 10, 30, 100, 300, 1000, 3000}, Vector(8, 1)), method,
        sb::Options{.max_iterations = 100, .history = true});
  }
}

/// Runs one case of this test program in a process of its own.
bool passes_in_new_process(const std::string& test, const std::string& argument) {
  std::array<std::string, 4> words{boost::unit_test::framework::master_test_suite().argv[0],
                                   "--run_test=" + test, "--", argument};
  const std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(),
                                       words[3].data(), nullptr};
  pid_t child = 0;
  int status = -1;
  return posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) == 0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(resuming, Scratch)

BOOST_AUTO_TEST_CASE(after_a_callback) {
  check_both_kinds(parabola_fit(), [](auto& /*options*/) {});
  sb::BatchOptions options = hundred_batches;
  options.sampling = sb::Sampling::with_replacement;
  options.clipping = {.norm = 0.3};
  check_resumes(parabola_fit(), scheduled_methods(), options);
}

BOOST_AUTO_TEST_CASE(with_bounds_and_penalties) {
  check_both_kinds(parabola_fit(), [](auto& options) {
    options.bounds = {.lower = -0.5, .upper = {0.6, 2.0, 3.0}};
    options.penalty = {.l1 = 0.1, .l2 = 0.01};
  });
}

BOOST_AUTO_TEST_CASE(with_constraints) {
  Problem task = parabola_fit();
  task.start = {{"a", 0.5, sb::interval(0, 4)}, {"b", -1.0, sb::fixed}, {"c", 2.0, sb::positive}};
  check_both_kinds(task, [](auto& options) { options.early_stopping = validation(12); });
}

BOOST_AUTO_TEST_CASE(in_float32) {
  Problem task = parabola_fit();
  task.start = {{"x", sb::Tensor(xt::xarray<float>{0.5, -1, 2})}};
  check_both_kinds(task, [](auto& /*options*/) {});
}

BOOST_AUTO_TEST_CASE(with_early_stopping_and_rules) {
  check_both_kinds(parabola_fit(), [](auto& options) {
    options.early_stopping = validation(4);
    options.stop = sb::SmallDecrease{1e-3};
  });
}

BOOST_AUTO_TEST_CASE(with_more_iterations_or_epochs) {
  for (const std::size_t first : {0U, 2U}) {
    for (const auto& [name, method] : all_methods()) {
      BOOST_TEST_INFO_SCOPE(name << ", " << first);
      check_same(resumed(parabola_fit(), method, forty_steps,
                         [=](sb::Options& cut) { cut.max_iterations = first; }),
                 run(parabola_fit(), method, forty_steps));
    }
    for (const auto& [name, method] : scheduled_methods()) {
      BOOST_TEST_INFO_SCOPE(name << ", " << first);
      check_same(resumed(parabola_fit(), method, hundred_batches,
                         [=](sb::BatchOptions& cut) { cut.epochs = first; }),
                 optimize(parabola_fit(), method, hundred_batches));
    }
  }
}

BOOST_AUTO_TEST_CASE(after_evaluations_ran_out_in_a_search_or_in_the_test_of_convergence) {
  const sb::Options options{.tolerance = 1e-4, .history = true};
  for (const auto& [name, method] : searching_methods()) {
    const auto whole = run(parabola_fit(), method, options);
    BOOST_TEST_REQUIRE(whole.converged());
    for (std::size_t count = 1; count < 8; ++count) {
      for (const std::size_t most : {count, whole.evaluations - count}) {
        BOOST_TEST_INFO_SCOPE(name << ", " << most);
        check_same(resumed(parabola_fit(), method, options,
                           [=](sb::Options& cut) { cut.max_evaluations = most; }),
                   whole);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(after_an_exception_from_the_objective) {
  const auto check = [&](const Problem& task, const sb::Method& method, const auto& options) {
    const auto whole = optimize(task, method, options);
    for (const std::size_t fatal : {5U, 6U}) {
      std::size_t calls = 0;
      const auto fail = [&](View) {
        if (++calls == fatal) {
          throw sb::Error("out of disk");
        }
      };
      Session broken(watched(task, fail), method, options);
      check_refused([&] { broken.finish(); }, "out of disk");
      broken.save(file);
      Session fresh(task, method, options);
      fresh.load(file);
      check_same(fresh.finish(), whole);
      check_same(broken.finish(), whole);
    }
  };
  for (const auto& [name, method] : all_methods()) {
    BOOST_TEST_INFO_SCOPE(name);
    check(parabola_fit(), method, forty_steps);
  }
  for (const auto& [name, method] : scheduled_methods()) {
    BOOST_TEST_INFO_SCOPE(name);
    check(parabola_fit(), method, hundred_batches);
  }
  check(curve([](double x) { return std::cosh(x); }, [](double x) { return std::sinh(x); }, 2),
        {Secant{}}, forty_steps);
}

BOOST_AUTO_TEST_CASE(from_the_last_periodic_save) {
  sb::Options options = forty_steps;
  options.checkpoint = {.path = file, .every_steps = 4};
  options.callback = [](const sb::Progress& progress) {
    if (progress.iteration == 11) {
      throw sb::Error("power cut");
    }
  };
  check_refused([&] { run(valley(), sb::LBFGS{}, options); }, "power cut");
  options.callback = {};
  Session again(valley(), sb::LBFGS{}, options);
  BOOST_TEST(again.progress().iteration == 8U);
  check_same(again.finish(), run(valley(), sb::LBFGS{}, forty_steps));
}

BOOST_AUTO_TEST_CASE(a_run_that_has_ended_ends_the_same_way_again) {
  const auto check = [](const sb::Method& method, const auto& options) {
    check_same(resumed(parabola_fit(), method, options, [](auto& /*cut*/) {}),
               optimize(parabola_fit(), method, options));
  };
  check(sb::LBFGS{}, sb::Options{});
  check(sb::LBFGS{}, sb::Options{.tolerance = 0});
  check(sb::LBFGS{}, sb::Options{.stop = sb::SmallStep{0.1}});
  check(sb::LBFGS{}, sb::Options{.stop = sb::SmallDecrease{1e-3}});
  check(sb::LBFGS{}, sb::Options{.early_stopping = validation(2)});
  check(sb::Adam{}, hundred_batches);
  check(sb::Adam{0.02}, sb::BatchOptions{.batch_size = 3, .early_stopping = validation(2)});
}

BOOST_AUTO_TEST_CASE(with_more_patience_or_a_finer_limit) {
  const sb::Options patient{.early_stopping = validation(5)};
  check_same(resumed(parabola_fit(), sb::Adam{0.02}, patient,
                     [](sb::Options& cut) { cut.early_stopping = validation(2); }),
             run(parabola_fit(), sb::Adam{0.02}, patient));
  const sb::Options fine{.stop = sb::SmallDecrease{1e-6}};
  check_same(resumed(parabola_fit(), sb::LBFGS{}, fine,
                     [](sb::Options& cut) { cut.stop = sb::SmallDecrease{0.1}; }),
             run(parabola_fit(), sb::LBFGS{}, fine));
}

BOOST_AUTO_TEST_CASE(converged_is_not_carried_over_to_another_problem) {
  const auto check = [](const auto& cut) {
    const auto found = resumed(problem(rosenbrock, {0, 0}), sb::LBFGS{}, sb::Options{}, cut);
    BOOST_TEST(found.converged(), found);
    BOOST_TEST(std::abs(found.x[0] - 1) < 1e-7);
  };
  check([](sb::Options& cut) { cut.tolerance = 0.01; });
  check([](sb::Options& cut) { cut.bounds.upper = 0.5; });
  check([](sb::Options& cut) { cut.penalty.l1 = 5.0; });

  const auto raised = [](double centre) {
    return curve([=](double x) { return 1e12 + (x - centre) * (x - centre); },
                 [=](double x) { return 2 * (x - centre); }, 0);
  };
  BOOST_TEST(run(raised(1), sb::LBFGS{}, {.checkpoint = {file}}).converged());
  BOOST_TEST(std::abs(run(raised(2), sb::LBFGS{}, {.checkpoint = {file}}).x[0] - 2) < 1e-6);
}

BOOST_AUTO_TEST_CASE(with_a_better_step_after_a_run_went_wrong) {
  for (const auto& [step, status] : {std::pair(1e-30, Status::stalled), {2.0, Status::diverged}}) {
    fs::remove(file);
    BOOST_TEST(run(bowl({1}, {1}), sb::SGD{step}, {.checkpoint = {file}}).status == status);
    BOOST_TEST(run(bowl({1}, {1}), sb::SGD{0.25}, {.checkpoint = {file}}).converged());
  }
}

BOOST_AUTO_TEST_CASE(the_start_of_the_file_counts_unless_there_are_constraints) {
  const sb::Options no_step{.max_iterations = 0, .checkpoint = {file}};
  run(bowl({1}, {2}), sb::LBFGS{}, no_step);
  BOOST_TEST(run(bowl({1}, {5}), sb::LBFGS{}, no_step).x[0] == 2.0);

  fs::remove(file);
  Problem task = bowl({1}, {0});
  task.start = {{"x", 2.0, sb::positive}};
  run(task, sb::LBFGS{}, no_step);
  task.start = {{"x", 5.0, sb::positive}};
  check_refused([&] { run(task, sb::LBFGS{}, no_step); }, "from the same start");
}

BOOST_AUTO_TEST_CASE(a_noisy_objective_is_not_taken_for_another) {
  Problem noisy = parabola_fit();
  double noise = 0;
  noisy.objective = [&, inner = noisy.objective](View x, Rows rows, std::span<double> gradient) {
    noise += 0.01;
    return inner(x, rows, gradient) + noise;
  };
  const auto found = resumed(noisy, sb::Adam{}, hundred_batches,
                             [](sb::BatchOptions& cut) { cut.callback = stop_at(7); });
  BOOST_TEST(found.x == optimize(parabola_fit(), sb::Adam{}, hundred_batches).x);
}

/// The first half of the next case, which runs it.
BOOST_AUTO_TEST_CASE(take_37_steps, *boost::unit_test::disabled()) {
  const fs::path shared = boost::unit_test::framework::master_test_suite().argv[1];
  for_each_crossing([&](const std::string& name, const auto&... setup) {
    Session session(setup...);
    while (session.progress().iteration < 37 && session.step()) {}
    session.save(shared / name);
    BOOST_TEST(fs::exists(shared / name));
  });
}

BOOST_AUTO_TEST_CASE(in_a_new_process) {
  BOOST_TEST_REQUIRE(passes_in_new_process("resuming/take_37_steps", folder.string()));
  for_each_crossing([&](const std::string& name, const auto&... setup) {
    const auto whole = Session(setup...).finish();
    Session session(setup...);
    session.load(folder / name);
    BOOST_TEST_INFO_SCOPE(name);
    BOOST_TEST(session.progress().iteration == std::min<std::size_t>(37, whole.iterations));
    check_same(session.finish(), whole);
  });
}

BOOST_AUTO_TEST_SUITE_END()
