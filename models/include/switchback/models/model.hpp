// A fitted model of any kind.
#pragma once

#include <filesystem>
#include <switchback/data/dataset.hpp>
#include <switchback/data/read_table.hpp>
#include <switchback/format.hpp>

namespace switchback {

/// One for each row of a table. A row with a missing value or an unseen category has NaN.
struct Predictions {
  Tensor values;
  std::optional<Tensor> probabilities;
  std::vector<std::string> notes;  ///< which rows have no prediction, and why
};

/// What a model consists of.
struct ModelParts {
  std::string kind;  ///< as the command spells it
  Schema schema;
  std::vector<double> classes{};  ///< the target's values in ascending order, if it has classes
  Params parameters{};            ///< on the data's own scale
  std::string setting{};          ///< an mlp's activation, a density's name or a curve's formula
};

class Model {
 public:
  /// Throws unless the parts fit together.
  explicit Model(ModelParts parts);

  [[nodiscard]] const ModelParts& parts() const { return parts_; }
  [[nodiscard]] const Schema& schema() const { return parts_.schema; }
  [[nodiscard]] const std::vector<double>& classes() const { return parts_.classes; }
  [[nodiscard]] bool is_classifier() const { return !classes().empty(); }
  [[nodiscard]] bool is_density() const { return parts_.kind == "density"; }
  [[nodiscard]] bool has_probabilities() const;

  /// For each row of `X`, which is like a Dataset's: the expected target, the likeliest of the
  /// `classes`, or the logarithm of a density.
  [[nodiscard]] Tensor predict(const Tensor& X) const;
  /// A column for each class. Throws unless the model `has_probabilities`.
  [[nodiscard]] Tensor probabilities(const Tensor& X) const;
  /// A prediction as text: its category's name, or its number.
  [[nodiscard]] std::string label(double prediction) const;

  /// It finds the model's columns by their names.
  [[nodiscard]] Predictions predict(const Table& table) const;
  /// `read_table`, with the model's categorical columns read as text whatever they hold, and with
  /// empty rows kept.
  [[nodiscard]] Table read_table(const std::filesystem::path& path, ReadOptions options = {}) const;
  /// With a header. Labels stay text in a spreadsheet.
  [[nodiscard]] std::string to_csv(const Predictions& predictions) const;

  /// Writes JSON. A file that was there stays whole until the new one is.
  void save(const std::filesystem::path& path) const;
  static Model load(const std::filesystem::path& path);

 private:
  [[nodiscard]] Tensor scores(const Tensor& X) const;

  ModelParts parts_;
};

}  // namespace switchback
