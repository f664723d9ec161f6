// Trains a network of 784, 256 and 10 units to tell ten kinds of clothing apart.
#include <boost/program_options.hpp>
#include <chrono>
#include <filesystem>
#include <iostream>
#include <switchback/switchback.hpp>

namespace po = boost::program_options;
namespace sb = switchback;
using sb::Tensor;

namespace {

constexpr auto float32 = sb::DType::float32;
constexpr std::size_t batch_size = 128;

struct Examples {
  Tensor images;
  Tensor labels;
};

Examples load(const std::filesystem::path& folder, const std::string& name) {
  const Tensor pixels = sb::read_idx(folder / (name + "-images-idx3-ubyte.gz"), float32);
  return {reshape(pixels, {-1, 784}), sb::read_idx(folder / (name + "-labels-idx1-ubyte.gz"))};
}

Tensor scores(const sb::Params& p, const Tensor& images) {
  const Tensor hidden = relu(matmul(images / 255, p["W1"]) + p["b1"]);
  return matmul(hidden, p["W2"]) + p["b2"];
}

void run(const std::filesystem::path& folder, std::size_t epochs, std::uint64_t seed) {
  const Examples train = load(folder, "train");
  const Examples test = load(folder, "t10k");
  const std::size_t count = train.labels.size();

  // The cross-entropy of the examples that `rows` names.
  const Tensor targets = sb::one_hot(train.labels, 10, float32);
  const auto loss = [&](const sb::Params& p, const Tensor& rows) {
    const Tensor z = scores(p, train.images[rows]);
    return mean(logsumexp(z, 1) - sum(z * targets[rows], 1));
  };

  sb::Random random(seed);
  const sb::Params start{{"W1", 0.04 * random.normal({784, 256}, float32)},
                         {"b1", xt::zeros<float>({256})},
                         {"W2", 0.06 * random.normal({256, 10}, float32)},
                         {"b2", xt::zeros<float>({10})}};
  const auto check = sb::check_gradient(sb::mean_over(16, loss), start);  // on the first 16
  fmt::print("gradient check {}\n", check);

  // The step falls in a straight line to zero.
  const std::size_t steps = epochs * ((count + batch_size - 1) / batch_size);
  const auto step = [&](std::size_t t) {
    return 0.1 * (1 - static_cast<double>(t) / static_cast<double>(steps));
  };
  const auto began = std::chrono::steady_clock::now();
  const auto fit = sb::minimize(
      sb::mean_over(count, loss), start, sb::SGD{.step = step, .momentum = 0.9},
      {.epochs = epochs, .batch_size = batch_size, .seed = seed, .callback = sb::ProgressBar{}});
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;

  const Tensor right = argmax(scores(fit.x, test.images), 1) == test.labels;
  fmt::print("test accuracy {:.1f}%\n", 100 * mean(right).item());
  fmt::print("training took {:.1f} s\n", taken.count());
}

}  // namespace

int main(int argc, char** argv) try {
  std::string folder = "/usr/share/datasets/fashion-mnist";
  int epochs = 3;
  std::uint64_t seed = 1;
  po::options_description options("Options");
  auto add = options.add_options();
  add("data", po::value(&folder)->default_value(folder), "the folder with the four IDX files");
  add("epochs", po::value(&epochs)->default_value(epochs), "passes over the training images");
  add("seed", po::value(&seed)->default_value(seed), "of the first weights and the shuffling");
  add("help", "show this text");
  po::variables_map given;
  const po::positional_options_description none;
  po::store(po::command_line_parser(argc, argv).options(options).positional(none).run(), given);
  po::notify(given);
  if (given.contains("help")) {
    std::cout << options;
    return 0;
  }
  if (epochs < 1) {
    throw po::error("--epochs must be at least 1");
  }
  run(folder, epochs, seed);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
