#include "engine/plan_cache.hpp"

#include "engine/per_thread.hpp"

namespace switchback {
namespace detail {
namespace {

constexpr std::size_t max_plans = 1024;
/// The latest plan stays even if it is larger.
constexpr std::size_t max_bytes = std::size_t{128} << 20U;

constinit thread_local Engine engine_of_thread = Engine::fused;

std::string_view key_of(const Signature& signature) {
  return {reinterpret_cast<const char*>(signature.data()), signature.size() * sizeof(signature[0])};
}

std::size_t bytes_of(const Signature& signature, const Plan& plan) {
  return key_of(signature).size() + plan.step_count * sizeof(Step);
}

}  // namespace

PlanCache& PlanCache::of_this_thread() {
  return PerThread<PlanCache>::get();
}

PlanCache::Entries::iterator PlanCache::entry_with(const Signature& signature) {
  // An optimizer asks for the same few plans again and again, which needs no hash.
  auto entry = entries_.begin();
  for (std::size_t left = std::min(entries_.size(), 4UZ); left != 0; --left, ++entry) {
    if (entry->signature == signature) {
      return entry;
    }
  }
  const auto found = index_.find(key_of(signature));
  return found == index_.end() ? entries_.end() : found->second;
}

std::shared_ptr<const Plan> PlanCache::find(const Signature& signature) {
  const auto entry = entry_with(signature);
  if (entry == entries_.end()) {
    ++misses_;
    return nullptr;
  }
  ++hits_;
  entries_.splice(entries_.begin(), entries_, entry);
  return entry->plan;
}

std::shared_ptr<const Plan> PlanCache::insert(const Signature& signature, Plan plan) {
  entries_.push_front({signature, std::make_shared<const Plan>(std::move(plan))});
  const Entry& entry = entries_.front();
  bytes_ += bytes_of(entry.signature, *entry.plan);
  index_.emplace(key_of(entry.signature), entries_.begin());
  while (entries_.size() > max_plans || (bytes_ > max_bytes && entries_.size() > 1)) {
    const Entry& oldest = entries_.back();
    bytes_ -= bytes_of(oldest.signature, *oldest.plan);
    index_.erase(key_of(oldest.signature));
    entries_.pop_back();
  }
  return entry.plan;
}

PlanCacheCounters PlanCache::counters() const {
  std::size_t workspace = 0;
  for (const Entry& entry : entries_) {
    workspace = std::max(workspace, entry.plan->shared_bytes + entry.plan->scratch_bytes);
  }
  return {hits_, misses_, entries_.size(), workspace};
}

void PlanCache::clear() {
  *this = PlanCache();
}

Engine current_engine() {
  return engine_of_thread;
}

}  // namespace detail

EngineScope::EngineScope(Engine engine)
    : previous_(std::exchange(detail::engine_of_thread, engine)) {}

EngineScope::~EngineScope() {
  detail::engine_of_thread = previous_;
}

PlanCacheCounters plan_cache_counters() {
  return detail::PlanCache::of_this_thread().counters();
}

void clear_plan_cache() {
  detail::PlanCache::of_this_thread().clear();
}

}  // namespace switchback
