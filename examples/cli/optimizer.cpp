#include "optimizer.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/lexical_cast/try_lexical_convert.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <switchback/optim/methods.hpp>
#include <switchback/optim/robust_loss.hpp>

#include "choices.hpp"
#include "input.hpp"
#include "watch.hpp"

namespace cli {
namespace {

namespace sb = switchback;

template <class Rule>
sb::Step make_step() {
  return Rule{};
}

const auto searches = std::to_array<Choice<sb::Step (*)()>>({
    {"wolfe", make_step<sb::Wolfe>},
    {"approximate-wolfe", make_step<sb::ApproximateWolfe>},
    {"goldstein-armijo", make_step<sb::GoldsteinArmijo>},
    {"backtracking", make_step<sb::Backtracking>},
    {"bracketing", make_step<sb::Bracketing>},
    {"barzilai-borwein", make_step<sb::BarzilaiBorwein>},
});

template <class M>
void set_step(M& method, const std::string& typed) {
  double number = 0;
  const bool is_number = boost::conversion::try_lexical_convert(typed, number);
  if constexpr (requires { method.step = sb::Step(number); }) {
    method.step = is_number ? sb::Step(number) : choose(searches, "step", typed)();
  } else if (!is_number) {
    throw po::error("this optimizer has its own search, so --step must be a number.");
  } else if constexpr (requires { method.step; }) {
    method.step = number;
  } else {
    method.radius = number;
  }
}

template <class M>
void set_momentum(M& method, [[maybe_unused]] double momentum) {
  if constexpr (requires { method.momentum; }) {
    method.momentum = momentum;
  } else if constexpr (requires { method.beta1; }) {
    method.beta1 = momentum;
  } else {
    throw po::error("this optimizer has no --momentum. Leave it out, or choose another.");
  }
}

template <class M>
sb::ChosenMethod make_method(const po::variables_map& given) {
  M method;
  if (given.contains("step")) {
    set_step(method, given["step"].as<std::string>());
  }
  if (given.contains("momentum")) {
    set_momentum(method, given["momentum"].as<double>());
  }
  return method;
}

const auto methods = std::to_array<Choice<sb::ChosenMethod (*)(const po::variables_map&)>>({
    {"lbfgs", make_method<sb::LBFGS>},
    {"bfgs", make_method<sb::BFGS>},
    {"newton", make_method<sb::Newton>},
    {"newton-cg", make_method<sb::NewtonCG>},
    {"cg", make_method<sb::ConjugateGradient>},
    {"proximal", make_method<sb::ProximalGradient>},
    {"gd", make_method<sb::GradientDescent>},
    {"sgd", make_method<sb::SGD>},
    {"momentum", make_method<sb::Momentum>},
    {"nesterov", make_method<sb::Nesterov>},
    {"adagrad", make_method<sb::AdaGrad>},
    {"rmsprop", make_method<sb::RMSProp>},
    {"adadelta", make_method<sb::AdaDelta>},
    {"adam", make_method<sb::Adam>},
    {"adamw", make_method<sb::AdamW>},
    {"amsgrad", make_method<sb::AMSGrad>},
    {"lm", nullptr},  // which needs the residuals
});

template <class L>
Loss make_loss(double scale) {
  return L{scale};
}

const auto losses = std::to_array<Choice<Loss (*)(double)>>({
    {"huber", make_loss<sb::HuberLoss>},
    {"soft-l1", make_loss<sb::SoftL1Loss>},
    {"cauchy", make_loss<sb::CauchyLoss>},
});

/// One number for all the names, or a point with some of them.
sb::PerElement read_bound(const po::variables_map& given, const std::string& name) {
  double number = 0;
  if (given.contains(name) && boost::conversion::try_lexical_convert(joined(given, name), number)) {
    return number;
  }
  return read_point(given, name);
}

}  // namespace

void add_optimizer_options(po::options_description_easy_init add, std::string_view usual) {
  add("optimizer", text_value("NAME"),
      fmt::format("{}. {}", fmt::join(names_of(methods), ", "), usual).c_str());
  add("step", text_value("STEP"),
      fmt::format("a number, or a search: {}", fmt::join(names_of(searches), ", ")).c_str());
  add("momentum", number_value("X"), "from 0 up to 1; for Adam, beta1");
  add("loss", text_value("NAME"),
      fmt::format("for residuals with outliers: {}; for svm: hinge, squared-hinge",
                  fmt::join(names_of(losses), ", "))
          .c_str());
  add("loss-scale", number_value("X"), "the size from which a residual is an outlier; 1");
  add("lower", point_value(), "lower bounds, as in x=0,v=[0,1], or one number for all");
  add("upper", point_value(), "upper bounds");
  add("tolerance", number_value("X"), "how near a minimum must be, relative to x; 1e-8");
  add("max-iterations", number_value("N"), "10000 by default");
  add("max-evaluations", number_value("N"), "no limit by default");
  add("max-seconds", number_value("X"), "no limit by default");
  add("checkpoint", text_value("FILE"), "save the run there, and resume it if the file exists");
}

std::optional<sb::ChosenMethod> read_method(const po::variables_map& given,
                                            const std::string& usual) {
  const auto make =
      choose(methods, "optimizer",
             given.contains("optimizer") ? given["optimizer"].as<std::string>() : usual);
  if (make != nullptr) {
    return make(given);
  }
  if (given.contains("step") || given.contains("momentum")) {
    throw po::error("lm chooses its own steps. Leave out --step and --momentum.");
  }
  return std::nullopt;
}

Loss read_loss(const po::variables_map& given) {
  if (!given.contains("loss")) {
    if (given.contains("loss-scale")) {
      throw po::error("--loss-scale needs a --loss.");
    }
    return {};
  }
  double scale = 1;
  read_number(given, "loss-scale", scale);
  return choose(losses, "loss", given["loss"].as<std::string>())(scale);
}

sb::Options read_run_options(const po::variables_map& given) {
  sb::Options options{.callback = watch_run(),
                      .bounds = {read_bound(given, "lower"), read_bound(given, "upper")}};
  read_count(given, "max-iterations", options.max_iterations);
  read_count(given, "max-evaluations", options.max_evaluations);
  read_number(given, "max-seconds", options.max_seconds);
  read_number(given, "tolerance", options.tolerance);
  if (given.contains("checkpoint")) {
    options.checkpoint.path = given["checkpoint"].as<std::string>();
  }
  return options;
}

}  // namespace cli
