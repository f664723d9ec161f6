#include "inference/directions.hpp"

#include <ranges>
#include <switchback/autodiff.hpp>
#include <switchback/text/text_table.hpp>

namespace switchback::inference {

Directions::Directions(const Params& point, const Params& start, const Bounds& bounds)
    : point_(point),
      x_(elements_of(point)),
      start_(elements_of(start)),
      lower_(bounds.lower.spread_over(point, -HUGE_VAL, "bounds.lower")),
      upper_(bounds.upper.spread_over(point, HUGE_VAL, "bounds.upper")) {
  std::size_t first = 0;
  for (const Params::Block& block : point) {
    add_block(block, start.constraint(block.name), first);
    first += block.value.size();
  }
}

void Directions::add_block(const Params::Block& block, Constraint constraint, std::size_t first) {
  using Kind = Constraint::Kind;
  const std::size_t end = first + block.value.size();
  const std::size_t length = block.value.dimension() == 0 ? 1 : block.value.shape(-1);
  for (std::size_t i = first; i < end && constraint.kind != Kind::fixed;) {
    if (constraint.kind == Kind::positive_definite) {
      add_symmetric(i, length);
      i += length * length;
    } else if (constraint.kind == Kind::simplex || constraint.kind == Kind::ordered) {
      constraint.kind == Kind::simplex ? add_simplex(i, length) : add_ordered(i, length);
      i += length;
    } else {
      const auto room_at = [&](double x) {
        return std::min(x - std::max(constraint.lower, lower_[i]),
                        std::min(constraint.upper, upper_[i]) - x);
      };
      lines_.push_back({i, i, 0, room_at(x_[i]), room_at(start_[i])});
      ++i;
    }
  }
}

/// Each element takes from the largest.
void Directions::add_simplex(std::size_t first, std::size_t length) {
  const auto elements = std::views::iota(first, first + length);
  const std::size_t largest = std::ranges::max(elements, {}, [&](std::size_t i) { return x_[i]; });
  for (const std::size_t i : elements) {
    if (i != largest) {
      lines_.push_back({i, largest, -1, x_[i], start_[i]});
    }
  }
}

void Directions::add_ordered(std::size_t first, std::size_t length) {
  for (std::size_t i = first; i < first + length; ++i) {
    const auto room_in = [&](const std::vector<double>& x) {
      return std::min(i == first ? HUGE_VAL : x[i] - x[i - 1],
                      i + 1 == first + length ? HUGE_VAL : x[i + 1] - x[i]);
    };
    lines_.push_back({i, i, 0, room_in(x_), room_in(start_)});
  }
}

/// The least eigenvalue, in the units of the diagonal, is the room that each element has.
void Directions::add_symmetric(std::size_t first, std::size_t side) {
  const auto room_in = [&](std::span<const double> x) {
    const Tensor matrix = Tensor::borrow(x.subspan(first, side * side), {side, side});
    const Tensor units = sqrt(maximum(diagonal(matrix), std::numeric_limits<double>::min()));
    return (eigvalsh(matrix / units / expand_dims(units, 1))[0] * outer(units, units)).array();
  };
  const xt::xarray<double> room = room_in(x_);
  const xt::xarray<double> room_at_start = room_in(start_);
  for (std::size_t i = 0; i < side; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      lines_.push_back({first + i * side + j, first + j * side + i, i == j ? 0.0 : 1.0, room(i, j),
                        room_at_start(i, j)});
    }
  }
}

Tensor Directions::matrix() const {
  return Tensor::generate<double>({x_.size(), size()}, [&](std::span<double> cells) {
    std::ranges::fill(cells, 0);
    for (std::size_t k = 0; k < size(); ++k) {
      cells[lines_[k].partner * size() + k] = lines_[k].partner_share;
      cells[lines_[k].element * size() + k] = 1;
    }
  });
}

Params Directions::moved(const Tensor& amounts) const {
  const auto each_line = [&]<class T>(T, auto member) {
    return Tensor::generate<T>({size()}, [&](std::span<T> values) {
      std::ranges::transform(lines_, values.begin(),
                             [&](const Line& line) { return static_cast<T>(line.*member); });
    });
  };
  Tensor shifts =
      scatter_add(zeros({x_.size()}), each_line(std::int64_t{}, &Line::element), amounts);
  shifts = scatter_add(shifts, each_line(std::int64_t{}, &Line::partner),
                       each_line(0.0, &Line::partner_share) * amounts);
  std::vector<Tensor> blocks = point_.values();
  std::size_t first = 0;
  for (Tensor& block : blocks) {
    block += reshape(view(shifts, xt::range(first, first + block.size())), block.shape());
    first += block.size();
  }
  return point_.with_values(std::move(blocks));
}

std::vector<bool> Directions::hold_at_bounds(const Tensor& curvatures) {
  std::vector<bool> is_held(x_.size());
  std::vector<Line> free;
  for (const auto& [line, curvature] : std::views::zip(lines_, curvatures.elements<double>())) {
    const bool is_near =
        line.room <= 1e-6 * std::max(line.room_at_start, 0.0) && line.room < HUGE_VAL;
    // A term like -log(x) curves without bound, and no maximum of the likelihood rests on that.
    const bool is_clear =
        std::isfinite(curvature) && line.room * std::sqrt(std::abs(curvature)) > 1e-3;
    if (is_near && !is_clear) {
      is_held[line.element] = true;
      is_held[line.partner] = is_held[line.partner] || line.partner_share > 0;
    } else {
      free.push_back(line);
    }
  }
  lines_ = std::move(free);
  return is_held;
}

bool Directions::allows(const Tensor& amounts) const {
  return std::ranges::all_of(
      std::views::zip(lines_, amounts.elements<double>()),
      [](const auto& pair) { return std::abs(std::get<1>(pair)) < 0.01 * std::get<0>(pair).room; });
}

}  // namespace switchback::inference
