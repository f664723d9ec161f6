#pragma once

#include <concepts>
#include <memory>
#include <utility>

namespace switchback::detail {

/// Owns an object behind an Interface, and copies it like a value.
template <class Interface>
class Boxed {
 public:
  template <std::derived_from<Interface> Object>
  explicit Boxed(Object object)
      : object_(std::make_unique<Object>(std::move(object))), copy_(&copy_of<Object>) {}

  Boxed(const Boxed& other) : object_(other.copy_(*other.object_)), copy_(other.copy_) {}
  Boxed(Boxed&&) noexcept = default;
  ~Boxed() = default;

  Boxed& operator=(Boxed other) noexcept {
    std::swap(object_, other.object_);
    std::swap(copy_, other.copy_);
    return *this;
  }

  Interface* operator->() { return object_.get(); }
  const Interface* operator->() const { return object_.get(); }

 private:
  template <class Object>
  static std::unique_ptr<Interface> copy_of(const Interface& object) {
    return std::make_unique<Object>(static_cast<const Object&>(object));
  }

  std::unique_ptr<Interface> object_;
  std::unique_ptr<Interface> (*copy_)(const Interface&);
};

}  // namespace switchback::detail
