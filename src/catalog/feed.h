#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "catalog/backend.h"
#include "store/changes.h"

namespace tarn::catalog {

constexpr std::int64_t kMaxFeedPageSize = 1000;

struct FeedRequest {
  std::optional<std::int64_t> after;  // Without one, from the oldest change that is kept.
  std::int64_t limit = kMaxFeedPageSize;
};

struct FeedPage {
  std::vector<store::ChangeRecord> changes;
  std::int64_t next = 0;
  std::int64_t latest = 0;  // While `next` is less, more may follow at once.
};

// The changes to namespaces, tables and views that the caller may now get, in order of commit. A
// page may be short, or empty, before the end. Fails with kPreconditionFailed if changes after the
// cursor are no longer kept, or the cursor is not this store's.
Result<FeedPage> ReadFeed(const Backend& backend, const access::Principal& caller,
                          const FeedRequest& request);

}  // namespace tarn::catalog
