#pragma once

#include <memory>
#include <switchback/check/plain_point.hpp>
#include <switchback/check/subject.hpp>
#include <switchback/check/with_gradient.hpp>
#include <switchback/tape/flat.hpp>

namespace switchback {

struct Patience {
  /// How many epochs, or steps of a full-batch run, may pass with no gain.
  std::size_t patience = 5;
  /// The least fall of the loss that counts as a gain.
  double least_gain = 0;
};

/// Watches a loss on data that the run does not train on, and stops when it no longer falls.
/// However the run ends, its result is the latest point where that loss was lowest, and the last
/// point counts too. Lower is better under `maximize` as well: pass minus a likelihood.
class EarlyStopping {
 public:
  // Compiled in the library, to spare each program's compiler.
  EarlyStopping() noexcept;
  EarlyStopping(const EarlyStopping& other);
  EarlyStopping(EarlyStopping&& other) noexcept;
  EarlyStopping& operator=(const EarlyStopping& other);
  EarlyStopping& operator=(EarlyStopping&& other) noexcept;
  ~EarlyStopping();

  /// `loss` is an objective, or a plain function, of points like `start`.
  template <class F, class X>
  EarlyStopping(F loss, const X& start, Patience patience = {}) : patience_(patience) {
    if constexpr (std::same_as<X, Params>) {
      blocks_ = start;
    }
    if constexpr (ObjectiveOf<F, X>) {
      const auto like = std::make_shared<const X>(start);
      const Flat<X> flat(*like);
      size_ = flat.layout().size();
      loss_ = [=](std::span<const double> x) mutable {
        static_cast<void>(like);  // which `flat` refers to
        return flat.value(loss, x);
      };
    } else {
      detail::Plain<X> plain(start);
      size_ = plain.layout().size();
      loss_ = [=](std::span<const double> x) mutable {
        if constexpr (detail::HandWritten<F>) {
          return detail::value_at(loss, plain, x);
        } else {
          return detail::plain_number(plain.call(loss, x));
        }
      };
    }
  }

  explicit operator bool() const { return static_cast<bool>(loss_); }
  [[nodiscard]] std::size_t point_size() const { return size_; }
  /// Empty unless the start was Params.
  [[nodiscard]] const Params& blocks() const { return blocks_; }
  [[nodiscard]] Patience patience() const { return patience_; }
  [[nodiscard]] double loss(std::span<const double> x) const { return loss_(x); }

 private:
  detail::FlatValue loss_;
  std::size_t size_ = 0;
  Params blocks_;
  Patience patience_;
};

}  // namespace switchback
