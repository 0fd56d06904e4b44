#include "storage/syncs.h"

#include <algorithm>
#include <utility>

namespace tarn::storage {

void Syncs::Begin(std::launch where, const std::function<Status()>& sync) {
  // Copied, since an attempt to start a thread may consume what it is given.
  running_.push_back(std::async(where, sync));
}

bool Syncs::EndWithin(std::chrono::microseconds patience) const {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  return std::ranges::none_of(running_, [&](const std::future<Status>& sync) {
    return sync.wait_until(deadline) == std::future_status::timeout;
  });
}

Status Syncs::Finish() {
  for (std::future<Status>& sync : std::exchange(running_, {})) {
    Status synced = sync.get();
    if (outcome_) outcome_ = std::move(synced);
  }
  if (outcome_ && then_) std::exchange(then_, nullptr)();
  return outcome_;
}

}  // namespace tarn::storage
