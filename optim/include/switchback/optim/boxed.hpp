#pragma once

#include <concepts>
#include <utility>

namespace switchback::detail {

/// Owns an object behind an Interface, and copies it like a value.
template <class Interface>
class Boxed {
 public:
  template <std::derived_from<Interface> Object>
  explicit Boxed(Object object) : object_(new Object(std::move(object))), copy_(&copy_of<Object>) {}

  Boxed(const Boxed& other) : object_(other.copy_(*other.object_)), copy_(other.copy_) {}
  Boxed(Boxed&& other) noexcept
      : object_(std::exchange(other.object_, nullptr)), copy_(other.copy_) {}
  ~Boxed() { delete object_; }

  Boxed& operator=(Boxed other) noexcept {
    std::swap(object_, other.object_);
    std::swap(copy_, other.copy_);
    return *this;
  }

  Interface* operator->() { return object_; }
  const Interface* operator->() const { return object_; }

 private:
  template <class Object>
  static Interface* copy_of(const Interface& object) {
    return new Object(static_cast<const Object&>(object));
  }

  Interface* object_;  ///< not a unique_ptr, which takes long to compile for each type
  Interface* (*copy_)(const Interface&);
};

}  // namespace switchback::detail
