// Our side of peers/models.py. Each form prints tab-separated numbers.
//
//     models read FILE                     seconds, and the peak memory over the tensor's
//     models logistic|softmax FILE L2 LOSS seconds until the loss is reached, and until the end
//     models mlp                           test accuracy on Fashion-MNIST, and seconds
#include <fmt/format.h>

#include <switchback/switchback.hpp>

#include "peak_memory.hpp"
#include "timing.hpp"

namespace {

namespace sb = switchback;
using benchmarks::seconds_of;

void time_reading(const std::string& path) {
  std::size_t cells = 0;
  const double seconds = seconds_of([&] { cells = sb::read_table(path).values().size(); });
  fmt::print("{:.3f}\t{:.2f}\n", seconds,
             benchmarks::peak_bytes() / (8 * static_cast<double>(cells)));
}

/// The file's last column has the classes.
void time_fit(const auto& kind, const std::string& path, double l2, double loss) {
  const sb::Tensor all = sb::read_npy(path);
  const auto width = static_cast<std::ptrdiff_t>(all.shape(1));
  const sb::Tensor X = view(all, xt::all(), xt::range(0, width - 1)).array();
  const sb::Tensor y = view(all, xt::all(), width - 1).array();
  const auto stop_there = [=](const sb::Progress& now) {
    return now.value <= loss ? sb::Next::stop : sb::Next::proceed;
  };
  const auto seconds_with = [&](const sb::Callback& callback) {
    return benchmarks::best_seconds([&] {
      if (fit(kind, {X, y}, {.l2 = l2, .standardize = false, .run = {.callback = callback}}).value >
          loss) {
        throw sb::Error("the loss was not reached");
      }
    });
  };
  fmt::print("{:.3f}\t{:.3f}\n", seconds_with(stop_there), seconds_with({}));
}

sb::Dataset fashion(const std::string& part) {
  const std::string start = "/usr/share/datasets/fashion-mnist/" + part;
  return {reshape(sb::read_idx(start + "-images-idx3-ubyte.gz", sb::DType::float64), {-1, 784}),
          sb::read_idx(start + "-labels-idx1-ubyte.gz")};
}

void time_network() {
  const sb::Dataset train = fashion("train");
  std::optional<sb::Model> model;
  const double seconds = seconds_of([&] { model = fit(sb::MLP{}, train).model; });
  fmt::print("{:.4f}\t{:.1f}\n", evaluate(model.value(), fashion("t10k")).accuracy.value(),
             seconds);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.empty() || words[0] == "mlp") {
    time_network();
  } else if (words[0] == "read") {
    time_reading(words.at(1));
  } else if (words[0] == "logistic") {
    time_fit(sb::Logistic{}, words.at(1), std::stod(words.at(2)), std::stod(words.at(3)));
  } else {
    time_fit(sb::Softmax{}, words.at(1), std::stod(words.at(2)), std::stod(words.at(3)));
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "models: {}\n", error.what());
  return 1;
}
