#include "catalog/feed.h"

#include <algorithm>
#include <utility>

namespace tarn::catalog {
namespace {

// Bounds the work for a caller who may see little.
constexpr int kFetchesPerFeedPage = 10;

bool MaySee(const Backend& backend, const access::Principal& caller,
            const store::ChangeRecord& change) {
  return std::ranges::any_of(change.subjects, [&](const store::ChangeSubject& subject) {
    return backend.authorizer.Allows(
        caller, subject.name ? access::kTablesGet : access::kNamespacesGet,
        {.project = change.project, .namespaces = subject.namespace_ids, .entry = subject.entry});
  });
}

}  // namespace

Result<FeedPage> ReadFeed(const Backend& backend, const access::Principal& caller,
                          const FeedRequest& request) {
  const std::int64_t limit = std::min(request.limit, kMaxFeedPageSize);
  return backend.store.Read([&](store::Transaction& tx) -> Result<FeedPage> {
    const std::int64_t horizon = TARN_TRY(store::ChangeHorizon(tx));
    FeedPage page{.next = request.after.value_or(horizon)};
    page.latest = std::max(horizon, TARN_TRY(store::LatestChange(tx)));
    if (page.next < horizon || page.next > page.latest) {
      return Fail(ErrorCode::kPreconditionFailed,
                  "The feed cannot go on after {}: that is older than the log, or from before a "
                  "restore. Note the latest cursor, list the tables, and go on from there",
                  page.next);
    }
    for (int fetch = 0; fetch < kFetchesPerFeedPage && page.next < page.latest; ++fetch) {
      for (store::ChangeRecord& change :
           TARN_TRY(store::ListChanges(tx, {.after = page.next, .limit = kMaxFeedPageSize}))) {
        if (std::ssize(page.changes) == limit) return page;
        page.next = change.id;
        if (MaySee(backend, caller, change)) page.changes.push_back(std::move(change));
      }
    }
    return page;
  });
}

}  // namespace tarn::catalog
