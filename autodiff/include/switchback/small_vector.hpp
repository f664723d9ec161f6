#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <type_traits>
#include <utility>

namespace switchback {

/// A vector of plain values, one for each axis, that needs no allocation at the usual ranks.
template <class T>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;
  using size_type = std::size_t;
  using iterator = T*;
  using const_iterator = const T*;

  SmallVector() = default;
  SmallVector(std::initializer_list<T> values) { append(values); }

  /// From any container, such as a std::vector or the shape of an xtensor array.
  template <class Range, class = decltype(static_cast<T>(*std::declval<const Range&>().begin()))>
  SmallVector(const Range& values) {
    append(values);
  }

  SmallVector(const SmallVector& other) : near_(other.near_), size_(other.size_) {
    if (other.far_) [[unlikely]] {
      move_to_heap(other.data());
    }
  }

  SmallVector(SmallVector&& other) noexcept
      : near_(other.near_), far_(std::move(other.far_)), size_(std::exchange(other.size_, 0)) {}

  SmallVector& operator=(SmallVector other) noexcept {
    near_ = other.near_;
    far_ = std::move(other.far_);
    size_ = other.size_;
    return *this;
  }

  ~SmallVector() = default;

  static SmallVector repeat(std::size_t count, T value) {
    SmallVector result;
    while (result.size() < count) {
      result.push_back(value);
    }
    return result;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() { return far_ ? far_.get() : near_.data(); }
  [[nodiscard]] const T* data() const { return far_ ? far_.get() : near_.data(); }
  [[nodiscard]] T* begin() { return data(); }
  [[nodiscard]] T* end() { return data() + size_; }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size_; }
  [[nodiscard]] T& back() { return data()[size_ - 1]; }
  [[nodiscard]] const T& back() const { return data()[size_ - 1]; }
  T& operator[](std::size_t index) { return data()[index]; }
  const T& operator[](std::size_t index) const { return data()[index]; }

  void push_back(T value) {
    ++size_;
    if (size_ > inline_capacity) [[unlikely]] {
      move_to_heap(data(), 1);
    }
    back() = value;
  }

  void insert(std::size_t index, T value) {
    push_back(value);
    std::rotate(begin() + index, end() - 1, end());
  }

  void erase(std::size_t index) {
    std::copy(begin() + index + 1, end(), begin() + index);
    --size_;
  }

  friend bool operator==(const SmallVector& left, const SmallVector& right) {
    // A loop: these are too short to repay the call of memcmp that std::equal makes.
    if (left.size_ != right.size_) {
      return false;
    }
    const T* other = right.data();
    for (const T& value : left) {
      if (value != *other++) {
        return false;
      }
    }
    return true;
  }

 private:
  static constexpr std::size_t inline_capacity = 4;
  using Heap = T[];  // NOLINT(modernize-avoid-c-arrays)

  template <class Range>
  void append(const Range& values) {
    for (const auto& value : values) {
      push_back(static_cast<T>(value));
    }
  }

  [[gnu::noinline]] void move_to_heap(const T* values, std::size_t unset = 0) {
    auto heap = std::make_unique<Heap>(std::max(size_, inline_capacity));
    std::copy_n(values, size_ - unset, heap.get());
    far_ = std::move(heap);
  }

  std::array<T, inline_capacity> near_{};
  std::unique_ptr<Heap> far_;
  std::size_t size_ = 0;
};

}  // namespace switchback
