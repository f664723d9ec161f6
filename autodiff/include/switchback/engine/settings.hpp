#pragma once

#include <cstddef>
#include <cstdint>

namespace switchback {

enum class Engine : std::uint8_t {
  fused,      ///< simplifies, and runs forward and backward together on cache-sized tiles
  reference,  ///< runs the same kernels one whole operation at a time, as recorded
};

/// Selects the engine on this thread until the end of the scope.
class EngineScope {
 public:
  explicit EngineScope(Engine engine);
  EngineScope(const EngineScope&) = delete;
  EngineScope& operator=(const EngineScope&) = delete;
  ~EngineScope();

 private:
  Engine previous_;
};

struct PlanCacheCounters {
  std::size_t hits = 0;
  std::size_t misses = 0;
  std::size_t plans = 0;  ///< held now
  /// The most bytes that one of them needs on one thread, besides its inputs and outputs.
  std::size_t largest_workspace = 0;
};

/// This thread's cache of plans. Misses that keep growing mean that shapes or branches keep
/// changing.
PlanCacheCounters plan_cache_counters();

/// Drops this thread's plans and zeroes its counters.
void clear_plan_cache();

}  // namespace switchback
