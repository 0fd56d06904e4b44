#include "storage/syncs.h"

#include <algorithm>
#include <memory>
#include <utility>

#include <boost/asio/packaged_task.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

namespace tarn::storage {

Background SyncThreads() {
  constexpr std::size_t kFileAndThreeFolders = 4;
  return [pool = std::make_shared<boost::asio::thread_pool>(kFileAndThreeFolders)](
             std::function<Status()> sync) {
    return boost::asio::post(*pool, std::packaged_task<Status()>(std::move(sync)));
  };
}

bool Syncs::EndWithin(std::chrono::microseconds patience) const {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  return std::ranges::all_of(running_, [&](const std::future<Status>& sync) {
    return sync.wait_until(deadline) == std::future_status::ready;
  });
}

Status Syncs::Finish() {
  if (running_.empty()) return outcome_;
  outcome_ = Fail(ErrorCode::kInternal, "A sync was abandoned");
  Status all;
  for (std::future<Status>& sync : std::exchange(running_, {})) {
    Status synced = sync.get();
    if (all) all = std::move(synced);
  }
  if (all) then_();
  outcome_ = all;
  return all;
}

}  // namespace tarn::storage
