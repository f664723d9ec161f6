#pragma once

#include <concepts>
#include <list>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/plan.hpp"

namespace switchback::detail {

/// Everything that a plan depends on, as words. Numbers, data and slice starts are not in it.
using Signature = std::vector<std::uint64_t>;

/// A thread's plans, of which the least recently used are dropped.
class PlanCache {
 public:
  static PlanCache& of_this_thread();

  /// The plan with exactly this signature. If there is none yet, `make` returns it.
  std::shared_ptr<const Plan> find_or_make(const Signature& signature, std::invocable auto make) {
    if (std::shared_ptr<const Plan> plan = find(signature)) [[likely]] {
      return plan;
    }
    return insert(signature, make());
  }

  [[nodiscard]] PlanCacheCounters counters() const;
  void clear();

 private:
  struct Entry {
    Signature signature;
    std::shared_ptr<const Plan> plan;
  };

  using Entries = std::list<Entry>;

  Entries::iterator entry_with(const Signature& signature);
  std::shared_ptr<const Plan> find(const Signature& signature);
  std::shared_ptr<const Plan> insert(const Signature& signature, Plan plan);

  Entries entries_;  ///< latest first
  std::unordered_map<std::string_view, Entries::iterator> index_;
  std::size_t bytes_ = 0;
  std::size_t hits_ = 0;
  std::size_t misses_ = 0;
};

/// The engine that this thread uses.
Engine current_engine();

}  // namespace switchback::detail
