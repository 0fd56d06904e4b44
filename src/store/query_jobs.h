#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/transaction.h"

namespace tarn::store {

// A BigQuery job: a query or a load.
struct QueryJobRecord {
  std::int64_t number = 0;  // Given by the store, in order of creation.
  std::string project;
  std::string id;
  std::string owner;
  std::string location;
  Timestamp created;
  std::optional<Timestamp> started;
  std::optional<Timestamp> ended;
  std::string error_reason;  // Empty unless it failed.
  std::string error_message;
  std::string statistics = "{}";     // JSON.
  std::string configuration = "{}";  // JSON.
  std::string server;  // The replica that runs it and has its result, while that lives.
};

struct QueryJobFilter {
  std::string project;
  std::optional<std::string> owner;
  std::int64_t before = 0;  // A number.
  std::int64_t limit = 0;
};

// Returns its number.
Result<std::int64_t> InsertQueryJob(Transaction& tx, const QueryJobRecord& job);
Status EndQueryJob(Transaction& tx, const QueryJobRecord& job);
Result<std::optional<QueryJobRecord>> FindQueryJob(Transaction& tx, std::string_view project,
                                                   std::string_view id);

// Newest first.
Result<std::vector<QueryJobRecord>> ListQueryJobs(Transaction& tx, const QueryJobFilter& filter);

// Deletes up to `limit` of the oldest jobs created before `cutoff`, and returns how many.
Result<std::int64_t> PruneQueryJobs(Transaction& tx, Timestamp cutoff, std::int64_t limit);

}  // namespace tarn::store
