// A run in the user's own loop, through the public templates.
#include <switchback/optim.hpp>

#include "optim/driver/runs.hpp"

using namespace by_hand;
using boost::test_tools::tolerance;
using sb::Tensor;
using Array = xt::xarray<double>;

namespace {

Tensor banana(const Tensor& x) {
  return 100 * square(x[1] - square(x[0])) + square(1 - x[0]);
}

/// Its minimum is at 3.
auto spread() {
  return sb::mean_over(4, [data = Tensor(Array{1, 2, 3, 6})](const Tensor& x, const Tensor& rows) {
    return mean(square(x - data[rows]));
  });
}

template <class Options>
void check_stepping(const Problem& task, const Methods& methods, const Options& options) {
  for (const auto& [name, method] : methods) {
    const auto whole = optimize(task, method, options);
    Session session(task, method, options);
    std::size_t steps = 0;
    BOOST_TEST_INFO_SCOPE(name);
    while (session.step()) {
      BOOST_TEST(session.progress().iteration == ++steps);
      BOOST_TEST(session.result().iterations == steps);
    }
    BOOST_TEST(!session.step());
    check_same(session.result(), whole);
    BOOST_TEST(session.result().evaluations == whole.evaluations);
  }
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(optimizer, Scratch)

BOOST_AUTO_TEST_CASE(stepping_and_looking_at_results_is_the_same_run) {
  const sb::EarlyStopping patient{
      [](const Vector& x) { return std::abs(x[0] - 0.6); }, Vector(3), {.patience = 9}};
  for (const sb::EarlyStopping& early : {sb::EarlyStopping(), patient}) {
    check_stepping(parabola_fit(), all_methods(),
                   sb::Options{.history = true, .max_evaluations = 30, .early_stopping = early});
    check_stepping(
        parabola_fit(), scheduled_methods(),
        sb::BatchOptions{.epochs = 4, .batch_size = 4, .history = true, .early_stopping = early});
  }
}

BOOST_AUTO_TEST_CASE(ends_where_minimize_does) {
  sb::Optimizer session(banana, Array{-1.2, 1});
  BOOST_TEST(session.progress().value == 24.2, tolerance(1e-14));
  BOOST_TEST(session.result().status == Status::stopped);
  while (session.step()) {
    BOOST_TEST(session.progress().value == banana(session.x()).item(), tolerance(1e-12));
  }
  const auto fit = sb::minimize(banana, Array{-1.2, 1});
  BOOST_TEST(session.result().converged());
  BOOST_TEST((session.result().x == fit.x));
  BOOST_TEST(session.result().evaluations == fit.evaluations);
}

BOOST_AUTO_TEST_CASE(braces_mean_the_options_that_suit_the_method) {
  const Array start{0};
  sb::Optimizer batched(spread(), start, sb::Adam{}, {.epochs = 3, .batch_size = 2});
  sb::Optimizer whole(spread(), start, sb::GradientDescent{0.25}, {.max_iterations = 2});
  sb::Optimizer named(spread(), start, sb::SGD{0.25}, sb::Options{.max_iterations = 1});
  sb::Optimizer upward(spread(), start, sb::GradientDescent{0.25}, {.max_iterations = 1},
                       sb::Goal::maximum);
  BOOST_TEST(batched.finish().iterations == 6U);
  BOOST_TEST(whole.finish().x(0) == 2.25);
  BOOST_TEST(named.finish().x(0) == 1.5);
  BOOST_TEST(upward.finish().x(0) == -1.5);
}

BOOST_AUTO_TEST_CASE(outlives_its_temporaries_and_may_be_moved) {
  const auto make = [](double centre) {
    const Array half{0.5, 1};
    return sb::Optimizer(
        [target = Tensor(Array{centre, 0})](const Tensor& x) { return sum(square(x - target)); },
        half + half, sb::GradientDescent{0.25});
  };
  auto first = make(5);
  first.step();
  auto second = std::move(first);
  second.step();
  first = make(9);
  std::swap(first, second);
  BOOST_TEST((first.x() == Array{4, 0.5}));
  BOOST_TEST(first.finish().x(0) == 5, tolerance(1e-7));
  BOOST_TEST(second.finish().x(0) == 9, tolerance(1e-7));
}

BOOST_AUTO_TEST_CASE(saves_and_loads_a_float32_run_on_the_tape) {
  const xt::xarray<float> start{-1.2F, 1};
  for (const auto& [name, method] : searching_methods()) {
    sb::Optimizer first(banana, start, method, {.max_iterations = 30});
    sb::Optimizer second(banana, start, method, {.max_iterations = 30});
    first.step();
    first.step();
    first.save(file);
    second.load(file);
    BOOST_TEST(second.progress().iteration == 2U);
    BOOST_TEST((first.finish().x == second.finish().x), name);
  }
}

BOOST_AUTO_TEST_CASE(early_stopping_sees_the_natural_scale_and_a_loss_under_maximize) {
  const sb::Params start{{"s", 8.0, sb::positive}};
  const auto hill = [](const sb::Params& p) { return -square(log(p["s"])); };
  const auto loss = [](const sb::Params& p) { return abs(p["s"] - 3); };
  const auto fit =
      sb::maximize(hill, start, sb::Adam{0.1}, {.history = true, .early_stopping = {loss, start}});
  const auto miss = [](const auto& point) { return std::abs(point.x["s"].item() - 3); };
  const auto best = std::ranges::min(fit.history, {}, miss);
  BOOST_TEST(miss(best) < 0.3);
  BOOST_TEST(fit.x["s"].item() == best.x["s"].item());
  BOOST_TEST(fit.value == best.value);
  BOOST_TEST(std::ranges::min(fit.validation_losses) == miss(best));
}

BOOST_AUTO_TEST_CASE(early_stopping_takes_a_mean_over_examples_or_a_hand_written_objective) {
  const auto square_of = [](const Tensor& x) { return sum(square(x)); };
  const auto hand_written = sb::with_gradient(
      [](const Vector& x) { return std::pair((x[0] - 3) * (x[0] - 3), Vector{2 * x[0] - 6}); });
  const Array start{12};
  for (const sb::EarlyStopping& early :
       {sb::EarlyStopping(spread(), start), sb::EarlyStopping(hand_written, Vector(1))}) {
    BOOST_TEST(sb::minimize(square_of, start, sb::SGD{0.25}, {.early_stopping = early}).x(0) == 3);
  }
}

BOOST_AUTO_TEST_CASE(a_history_is_a_row_for_each_point) {
  const auto f = [](const Tensor& x) { return sum(square(x)); };
  const auto fit =
      sb::minimize(f, Array{2, -4}, sb::SGD{0.25}, {.max_iterations = 1, .history = true});
  const std::string text =
      "iteration,value,largest_gradient,step,x(0),x(1)\n0,20,8,0,2,-4\n1,5,4,0.25,1,-2\n";
  BOOST_TEST(sb::history_csv(fit) == text);
  sb::save_history(fit, file);
  check_refused([&] { sb::save_history(sb::minimize(f, Array{1}), file); }, ".history = true");
  check_refused([&] { sb::save_history(fit, folder / "absent" / "a.csv"); }, "cannot write");
  BOOST_TEST(read_file(file) == text);
}

BOOST_AUTO_TEST_CASE(a_historys_numbers_keep_every_digit) {
  sb::Result<double> fit;
  fit.history = {{0.1 + 0.2, 1e-300, 1e22, 0}};
  BOOST_TEST(sb::history_csv(fit).ends_with("step,x\n0,1e-300,1e+22,0,0.30000000000000004\n"));
}

BOOST_AUTO_TEST_CASE(a_historys_names_stay_text) {
  const auto header = [](const std::string& name, const Tensor& value = 1.0) {
    sb::Result<sb::Params> fit;
    fit.history = {{{{name, value}}}};
    const std::string text = sb::history_csv(fit);
    const std::size_t first = text.find("step,") + 5;
    return text.substr(first, text.rfind("\n0,") - first);
  };
  for (const std::string name : {"=1+1", "+a", "-a", "@a", " =a", "007", "1e5", ".5", "(1)"}) {
    BOOST_TEST(header(name) == "'" + name);
  }
  BOOST_TEST(header("σ") == "σ");
  BOOST_TEST(header("a,=b") == R"("a,=b")");
  BOOST_TEST(header("a;=b") == R"("a;=b")");
  BOOST_TEST(header("a\n=b") == "\"a\n=b\"");
  BOOST_TEST(header(R"-(=A("b"))-") == R"-("'=A(""b"")")-");
  BOOST_TEST(header("W", Array{{1, 2}}) == R"-("W(0, 0)","W(0, 1)")-");
}

BOOST_AUTO_TEST_SUITE_END()
