// Times value_and_grad. Arguments are NAME:SIZE; without any, it runs each workload small and
// large. `--others`, `--further` and `--unseen` do that for the objectives of other kinds.
#include "workloads.hpp"

#include <fmt/format.h>

#include <ranges>
#include <string>
#include <vector>

#include "further_workloads.hpp"
#include "other_workloads.hpp"
#include "unseen_workloads.hpp"

namespace {

using namespace benchmarks;

Workload make_case(const std::string& text) {
  const std::size_t colon = text.find(':');
  for (const Family& family :
       std::views::join(std::array{families, other_families, further_families, unseen_families})) {
    if (colon != std::string::npos && family.name == text.substr(0, colon)) {
      return family.make(std::stoul(text.substr(colon + 1)));
    }
  }
  throw switchback::Error(fmt::format("there is no workload '{}'. Try logistic:200.", text));
}

void time_case(const std::string& text) {
  const Workload work = make_case(text);
  const auto call = [&] { return switchback::value_and_grad(work.objective, work.start); };
  const double first = seconds_of(call);
  const double best = best_seconds(call);
  const auto [value, gradient] = call();
  double squares = 0;
  for (const auto& [name, block] : gradient) {
    squares += sum(square(switchback::cast<double>(block))).item();
  }
  fmt::print("switchback\t{}\t{:.3e}\t{:.3e}\t{:.12g}\t{:.12g}\n", text, best, first, value,
             std::sqrt(squares));
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> cases(argv + 1, argv + argc);
  const auto& chosen = std::erase(cases, "--others") != 0    ? other_families
                       : std::erase(cases, "--further") != 0 ? further_families
                       : std::erase(cases, "--unseen") != 0  ? unseen_families
                                                             : families;
  if (cases.empty()) {
    fmt::print("tool\tcase\tbest seconds\tfirst call\tvalue\tgradient norm\n");
    for (const Family& family : chosen) {
      cases.push_back(fmt::format("{}:{}", family.name, family.small));
      cases.push_back(fmt::format("{}:{}", family.name, family.large));
    }
  }
  std::ranges::for_each(cases, time_case);
} catch (const std::exception& error) {
  fmt::print(stderr, "workloads: {}\n", error.what());
  return 1;
}
