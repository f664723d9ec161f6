// A line of a LIBSVM file is a label, and then index:value for each feature that is not 0.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <ranges>
#include <switchback/error.hpp>

#include "data/binary_array.hpp"
#include "data/delimited/numbers.hpp"
#include "data/delimited/records.hpp"
#include "data/readers.hpp"
#include "text/words.hpp"

namespace switchback::data {
namespace {

constexpr Separator spaces{' ', 1};

struct Pair {
  std::size_t index;
  double value;
};

std::optional<Pair> parse_pair(std::string_view word) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), index);
  if (error == std::errc::invalid_argument || end == word.end() || *end != ':') {
    return std::nullopt;
  }
  const std::optional<double> value = parse_number({end + 1, word.end()}, {});
  return value ? std::optional(Pair{error == std::errc() ? index : SIZE_MAX, *value})
               : std::nullopt;
}

/// Without its comment and its query's number.
auto words_of(const Record& record) {
  return record.cells | std::views::take_while([](auto word) { return !word.starts_with('#'); }) |
         std::views::filter([](auto word) { return !word.starts_with("qid:"); });
}

class LibsvmReader {
 public:
  explicit LibsvmReader(const std::string& name) : source_{.name = name, .is_sparse = true} {}

  void add(const Record& record) {
    if (record.is_blank()) {
      return;
    }
    bool has_label = false;
    for (const std::string_view word : words_of(record)) {
      if (std::exchange(has_label, true)) {
        add_pair(word, record.line);
      } else {
        add_label(word, record.line);
      }
    }
  }

  TableParts finish() && {
    const std::size_t width = 1 + end_index_ - first_index_;
    const auto fill = [&](std::span<double> cells) {
      std::ranges::fill(cells, 0);
      for (std::size_t row = 0; row < rows_.size(); ++row) {
        cells[row * width] = rows_[row].label;
        for (std::size_t k = row == 0 ? 0 : rows_[row - 1].end; k < rows_[row].end; ++k) {
          cells[row * width + 1 + pairs_[k].index - first_index_] = pairs_[k].value;
        }
      }
    };
    std::vector<Column> columns{{"label"}};
    for (std::size_t index = first_index_; index < end_index_; ++index) {
      columns.push_back({fmt::format("x{}", index)});
    }
    require_room({rows_.size(), width}, DType::float64);
    return {Tensor::generate<double>({rows_.size(), width}, fill), std::move(columns),
            std::move(source_)};
  }

 private:
  struct Row {
    double label;
    std::size_t end;  ///< of its pairs
  };

  void add_label(std::string_view word, std::size_t line) {
    const std::optional<double> label = parse_number(word, {});
    if (!label) {
      throw Error(
          fmt::format("has {} for a label on line {}. A LIBSVM line starts with one number.",
                      text::quoted(word), line));
    }
    rows_.push_back({*label, pairs_.size()});
    source_.lines.push_back(line);
    require_room({rows_.size(), end_index_}, DType::float64);
  }

  void add_pair(std::string_view word, std::size_t line) {
    const std::optional<Pair> pair = parse_pair(word);
    if (!pair) {
      throw Error(fmt::format("has {} on line {}, where LIBSVM has index:value. Correct it.",
                              text::quoted(word), line));
    }
    if (pair->index >= max_table_columns) {
      throw Error(
          fmt::format("has the index in {} on line {}; the limit is {}. Renumber the features.",
                      text::quoted(word), line, max_table_columns - 1));
    }
    last_lines_.resize(std::max(last_lines_.size(), pair->index + 1));
    if (std::exchange(last_lines_[pair->index], line) == line) {
      throw Error(fmt::format("has the index {} twice on line {}. Keep one.", pair->index, line));
    }
    pairs_.push_back(*pair);
    rows_.back().end = pairs_.size();
    first_index_ = std::min(first_index_, pair->index);
    end_index_ = std::max(end_index_, pair->index + 1);
  }

  TableSource source_;
  std::vector<Row> rows_;
  std::deque<Pair> pairs_;
  std::vector<std::size_t> last_lines_;  ///< on which each index stood
  std::size_t first_index_ = 1;
  std::size_t end_index_ = 1;
};

}  // namespace

/// The first line with more than a label decides.
bool starts_like_libsvm(std::string_view text) {
  std::optional<bool> verdict;
  RecordSplitter(spaces).split(
      text.substr(0, InputFile::window_bytes), true, [&](const Record& record) {
        const std::vector<std::string_view> words(std::from_range, words_of(record));
        if (!record.is_blank() && !words.empty() && !parse_number(words[0], {})) {
          verdict = false;
        } else if (!record.is_blank() && words.size() > 1) {
          verdict = parse_pair(words[1]).has_value();
        }
        return !verdict;
      });
  return verdict.value_or(false);
}

TableParts read_libsvm(InputFile& file, const std::string& name) {
  LibsvmReader reader(name);
  each_record(file, spaces, [&](const Record& record) { reader.add(record); });
  return std::move(reader).finish();
}

}  // namespace switchback::data
