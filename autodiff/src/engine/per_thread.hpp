#pragma once

namespace switchback::detail {

/// One T for each thread, made on first use. Unlike a plain thread_local, it is safe to use from
/// the destructors of static and thread-local objects, and reaching it costs one load.
template <class T>
class PerThread {
 public:
  static T& get() {
    if (instance == nullptr) [[unlikely]] {
      create();
    }
    return *instance;
  }

  /// Null before the first use and once the thread is ending.
  static T* if_alive() { return instance; }

 private:
  struct Owner {
    Owner() = default;
    Owner(const Owner&) = delete;
    Owner& operator=(const Owner&) = delete;
    ~Owner() {
      const T* ending = instance;
      instance = nullptr;
      delete ending;
    }
  };

  [[gnu::noinline]] static void create() {
    instance = new T;
    // An instance that is made after this owner has ended lives until the thread is gone.
    static thread_local const Owner owner;
  }

  [[gnu::tls_model("initial-exec")]] static constinit inline thread_local T* instance = nullptr;
};

}  // namespace switchback::detail
