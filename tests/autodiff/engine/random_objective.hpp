// Objectives made of random operations on random shapes, the same for the same seed.
#pragma once

#include <vector>

#include "support/tensors.hpp"

namespace support {

class RandomObjective {
 public:
  RandomObjective(std::uint64_t seed, std::size_t rows, sb::DType dtype) : seed_(seed) {
    sb::Random random(seed);
    constexpr std::array<std::size_t, 6> widths{1, 2, 3, 8, 17, 50};
    const std::size_t p = widths.at(random.below(widths.size()));
    const std::size_t q = widths.at(random.below(widths.size()));
    for (const Shape& shape : {Shape{rows, p}, Shape{rows}, Shape{p, q}, Shape{p}, Shape{}}) {
      start_.add(std::to_string(start_.size()), random.normal(shape, dtype));
    }
    data_ = {random.normal({rows, p}, dtype), random.normal({rows, 1}, dtype),
             random.normal({q, rows}, dtype)};
  }

  [[nodiscard]] const Params& start() const { return start_; }

  Tensor operator()(const Params& point) const {
    Builder builder{sb::Random(seed_), point.values()};
    builder.pool.insert(builder.pool.end(), data_.begin(), data_.end());
    const std::size_t steps = 4 + builder.random.below(30);
    for (std::size_t i = 0; i < steps; ++i) {
      builder.pool.push_back(builder.step());
    }
    Tensor total = 0;
    for (std::size_t i = 0; i < 4; ++i) {
      const Tensor term = i == 0 ? builder.pool.back() : builder.pick();
      total += i % 2 == 0 ? mean(sin(term)) : mean(square(tanh(term)));
    }
    return total;
  }

 private:
  struct Builder {
    static constexpr std::size_t max_size = 600'000;

    sb::Random random;
    std::vector<Tensor> pool;

    Tensor pick() {
      const std::size_t recent = random.below(2) == 0 ? 3 : pool.size();
      return pool[pool.size() - 1 - random.below(recent)];
    }

    /// A value that `fits`, or `otherwise`.
    template <class Fits>
    Tensor pick_if(Fits fits, Tensor otherwise) {
      for (int attempt = 0; attempt < 20; ++attempt) {
        if (Tensor candidate = pick(); fits(candidate)) {
          return candidate;
        }
      }
      return otherwise;
    }

    Tensor step() {
      const Tensor x = pick();
      const std::uint64_t kind = random.below(x.dimension() == 0 ? 4 : 14);
      if (kind < 4) {
        return kind == 0 ? unary(x) : binary(x);
      }
      const std::size_t axis = random.below(x.dimension());
      if (kind < 8) {
        return kind < 6 ? (kind == 4 ? reduce(x, axis) : rearrange(x, axis)) : select(x, axis);
      }
      if (kind < 10) {
        return product(x);
      }
      if (kind < 12) {
        return kind == 10 ? along_axis(x, axis) : write(x);
      }
      return 4 * x.size() <= max_size && kind == 12 ? grow(x, axis) : move(x, axis);
    }

    Tensor like(const Tensor& x) {
      return pick_if([&](const Tensor& y) { return y.shape() == x.shape(); }, cos(x));
    }

    Tensor indices(Shape shape, std::size_t extent) {
      return Tensor::generate<std::int64_t>(std::move(shape), [&](std::span<std::int64_t> all) {
        for (std::int64_t& index : all) {
          index = static_cast<std::int64_t>(random.below(2 * extent) - extent);
        }
      });
    }

    Tensor along_axis(const Tensor& x, std::size_t axis) {
      const std::size_t extent = x.shape()[axis];
      // Ties and zero lengths are kinks, which rounding could move.
      const Tensor apart = tanh(x) + sb::Random(extent).uniform(x.shape(), x.dtype());
      switch (random.below(x.dtype() == sb::DType::float64 ? 9 : 8)) {
        case 0:
          return softmax(x, axis);
        case 1:
          return log_softmax(x, axis);
        case 2:
          return cumsum(x, axis) / extent;
        case 3:
          return cumprod(1 + tanh(x) / extent, axis);
        case 4:
          return prod(1 + tanh(x) / extent, axis);
        case 5:
          return variance(tanh(x), axis, sb::keep_dims);
        case 6:
          return stddev(apart, axis);
        case 7:
          return norm(apart, axis) / extent;
        default:
          return sort(apart, axis);
      }
    }

    Tensor write(const Tensor& x) {
      const std::size_t rows = x.shape(0);
      const Tensor y = like(x);
      const auto part = xt::range(0, x.shape(-1), 2);
      switch (random.below(4)) {
        case 0:
          return scatter_add(x, indices({rows}, rows), y);
        case 1:
          return update(x, y, indices({rows}, rows));
        case 2:
          return update(x, y[0], -1);
        default:
          return update(x, view(y, xt::ellipsis(), part), xt::ellipsis(), part);
      }
    }

    Tensor grow(const Tensor& x, std::size_t axis) {
      std::vector<sb::PadWidth> widths(x.dimension(), {0, 0});
      widths[axis] = {random.below(3), 1};
      switch (random.below(7)) {
        case 0:
          return concatenate(std::vector{x, like(x), sin(x)}, axis);
        case 1:
          return x.dimension() < 4 ? stack(std::vector{like(x), x}, axis + random.below(2)) : x;
        case 2:
          return pad(x, widths);
        case 3:
          return pad(x, widths, mean(x));
        case 4:
          return pad(x, widths, sb::PadMode::reflect);
        case 5:
          return x.size() * x.shape(-1) <= max_size / 4 && x.dimension() < 4 ? diag_embed(x) : x;
        default:
          return diff(pad(x, widths, sb::PadMode::wrap), 1, axis);
      }
    }

    Tensor move(const Tensor& x, std::size_t axis) {
      switch (random.below(x.dimension() < 2 ? 4 : 7)) {
        case 0:
          return flip(x, axis);
        case 1:
          return roll(x, random.below(x.shape()[axis]), axis) - x;
        case 2:
          return take_along_axis(x, indices(x.shape(), x.shape()[axis]), axis);
        case 3:
          return x * cast(sb::linspace(-1, 1, x.shape(-1)), x.dtype());
        case 4:
          return tril(x, 1);
        case 5:
          return triu(x) + like(x);
        default:
          return diagonal(x);
      }
    }

    Tensor unary(const Tensor& x) {
      switch (random.below(7)) {
        case 0:
          return -x;
        case 1:
          return square(tanh(x));
        case 2:
          return log1p(square(x));
        case 3:
          return sqrt(softplus(x) + 1);
        case 4:
          return sigmoid(x) * 2;
        case 5:
          return cast(cos(cast<double>(x)), x.dtype());
        default:
          return exp(-square(x));
      }
    }

    Tensor binary(const Tensor& x) {
      const Tensor y = pick_if(
          [&](const Tensor& other) {
            const auto shape = sb::broadcast_shapes(x.shape(), other.shape());
            return shape && sb::element_count(*shape) <= max_size;
          },
          x);
      // In float32, rounding could put the two engines on different sides of a kink.
      const bool is_exact = x.dtype() == sb::DType::float64;
      switch (random.below(is_exact ? 7 : 5)) {
        case 0:
        case 1:
          return x + y;
        case 2:
          return x - y;
        case 3:
          return tanh(x) * y;
        case 4:
          return x / (2 + sin(y));
        case 5:
          return maximum(x, y + 0.125);
        default:
          return where(y > 0.0625, x, -y);
      }
    }

    Tensor reduce(const Tensor& x, std::size_t axis) {
      const sb::Axes axes = random.below(4) == 0 ? sb::Axes::all() : sb::Axes(axis);
      const sb::Dims dims = random.below(2) == 0 ? sb::Dims::keep : sb::Dims::drop;
      switch (random.below(4)) {
        case 0:
          return logsumexp(x, axes, dims);
        case 1:
          return mean(tanh(x) * x, axes, dims);
        case 2:
          return sum(x / x.shape()[axis], axis, dims);
        default:
          return mean(x, axes, dims);
      }
    }

    Tensor rearrange(const Tensor& x, std::size_t axis) {
      switch (random.below(x.dimension() < 4 ? 6 : 3)) {
        case 0:
          return transpose(x);
        case 1:
          return reshape(x, {x.shape(0), -1});
        case 2:
          return reshape(x, -1);
        case 3:
          return x.size() % 2 == 0 ? reshape(x, {-1, 2}) : x;
        default:
          return expand_dims(x, axis + random.below(2));
      }
    }

    Tensor select(const Tensor& x, std::size_t axis) {
      const auto extent = static_cast<std::int64_t>(x.shape()[axis]);
      const auto along = [&](auto slice) {
        return axis == 0 ? view(x, slice) : view(x, xt::all(), slice);
      };
      const std::int64_t gap = 1 + static_cast<std::int64_t>(random.below(3));
      const bool can_cut = axis < 2 && extent > gap;
      switch (can_cut ? random.below(6) : 5) {
        case 0:
          return along(xt::range(gap, extent)) - square(along(xt::range(0, extent - gap)));
        case 1:
          return along(xt::range(0, extent / 2)) * along(xt::range(extent - extent / 2, extent));
        case 2:
          return along(xt::range(gap - 1, extent, 2));
        case 3:
          return along(xt::range(extent - 1, -extent - 1, -1)) + x;
        case 4:
          return along(gap) + along(0);
        default:
          return gather(x);
      }
    }

    Tensor gather(const Tensor& x) {
      const std::size_t rows = x.shape(0);
      const std::size_t count = x.size() / rows * pool[1].size() > max_size ? rows : pool[1].size();
      return x[indices({count}, rows)];
    }

    Tensor product(const Tensor& x) {
      const std::size_t inner = x.shape(-1);
      const auto fits = [&](const Tensor& y) {
        const bool has_rows = (y.dimension() == 1 || y.dimension() == 2) && y.shape(0) == inner;
        return has_rows && x.size() / inner * (y.size() / inner) <= max_size &&
               x.size() * (y.size() / inner) <= 30 * max_size;
      };
      const Tensor row = reshape(x, {-1, inner})[0];
      const Tensor y =
          random.below(2) == 0
              ? pick_if(fits, row)
              : transpose(pick_if([&](const Tensor& z) { return fits(transpose(z)); }, row));
      return matmul(x, y) / inner;
    }
  };

  std::uint64_t seed_;
  Params start_;
  std::vector<Tensor> data_;
};

}  // namespace support
