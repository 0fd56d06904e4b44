#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/ids.h"
#include "store/transaction.h"

namespace tarn::store {

// A namespace, table or view that changed, with as many of its ids as outlasted the change.
struct ChangeSubject {
  std::vector<std::string> space;
  std::optional<std::string> name;
  std::vector<NamespaceId> namespace_ids;
  std::optional<EntryId> entry;
};

// A row of the change log, which is written in the transaction that makes the change.
struct ChangeRecord {
  Timestamp at;
  std::string principal;
  std::string project;
  std::string action;    // Such as `table.commit`.
  std::string resource;  // Such as `lakehouse/shop.sales`.
  std::string detail;    // The new metadata file, or the new name.
  // Set for a request that nobody else could have sent, so that a second copy is recognised.
  std::optional<std::string> fingerprint;
  bool denied = false;  // The log also holds requests that were refused for want of a right.
  std::int64_t id = 0;  // Given by the store, in order of commit.
  std::vector<ChangeSubject> subjects;  // For the change feed. A rename has two.
};

struct ChangeQuery {
  std::optional<std::string> project;
  std::int64_t after = 0;  // In the order asked for; 0 for its start.
  std::int64_t limit = 0;
  bool newest_first = false;
};

Status AppendChange(Transaction& tx, const ChangeRecord& change);
Result<std::optional<ChangeRecord>> FindChange(Transaction& tx, std::string_view fingerprint);

Result<std::vector<ChangeRecord>> ListChanges(Transaction& tx, const ChangeQuery& query);

// 0 if there is none.
Result<std::int64_t> LatestChange(Transaction& tx);

// The log has every change with a greater id.
Result<std::int64_t> ChangeHorizon(Transaction& tx);
Status SetChangeHorizon(Transaction& tx, std::int64_t id);

// The id of the newest denial that has `count` newer ones.
Result<std::optional<std::int64_t>> FindDenialBehind(Transaction& tx, std::int64_t count);

// Deletes up to `limit` denials with ids up to `last`, and returns how many.
Result<std::int64_t> PruneDenials(Transaction& tx, std::int64_t last, std::int64_t limit);

// Deletes up to `limit` of the oldest changes made before `cutoff`, and returns how many.
Result<std::int64_t> PruneChanges(Transaction& tx, Timestamp cutoff, std::int64_t limit);

}  // namespace tarn::store
