#include <fmt/format.h>
#include <fmt/ranges.h>

#include <switchback/error.hpp>
#include <switchback/optim/csv_cell.hpp>
#include <switchback/optim/history_csv.hpp>
#include <switchback/tape/flat.hpp>

namespace switchback::detail {

std::string history_csv(const std::vector<Snapshot<Params>>& history) {
  if (history.empty()) {
    throw Error("the run kept no history. Run it with the option .history = true.");
  }
  std::string text = "iteration,value,largest_gradient,step";
  const Flat<Params> first(history[0].x);
  for (std::size_t i = 0; i < first.layout().size(); ++i) {
    text += ',' + text_cell(first.name(i));
  }
  for (std::size_t iteration = 0; const auto& [x, value, largest_gradient, step] : history) {
    text += fmt::format("\n{},{},{},{}", iteration++, value, largest_gradient, step);
    for (const double element : Flat<Params>(x).start()) {
      text += fmt::format(",{}", element);
    }
  }
  return text + '\n';
}

}  // namespace switchback::detail
