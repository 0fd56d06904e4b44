#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/properties.h"
#include "store/ids.h"
#include "store/transaction.h"

namespace tarn::store {

// For each table and task.
constexpr std::int64_t kKeptUpkeepRuns = 100;

struct UpkeepRunRecord {
  std::int64_t id = 0;
  EntryId table{};
  std::string task;
  std::string principal;  // Empty if a policy started it.
  bool dry_run = false;
  std::string server;  // The replica that runs it.
  Timestamp started;
  std::optional<Timestamp> ended;
  std::string error;
  Properties figures;  // Whole numbers.
  std::vector<std::string> notes;
  bool server_runs = false;  // When it is read: that replica is alive.
};

// Forgets the oldest beyond kKeptUpkeepRuns.
Result<std::int64_t> InsertUpkeepRun(Transaction& tx, const UpkeepRunRecord& run);

// Sets what it has done so far, and how it ended.
Status UpdateUpkeepRun(Transaction& tx, const UpkeepRunRecord& run);

Result<std::optional<UpkeepRunRecord>> FindUpkeepRun(Transaction& tx, EntryId table,
                                                     std::int64_t id);

// Newest first.
Result<std::vector<UpkeepRunRecord>> ListUpkeepRuns(Transaction& tx, EntryId table);

}  // namespace tarn::store
