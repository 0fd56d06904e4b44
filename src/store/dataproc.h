#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/transaction.h"

// Jobs, batches, clusters and clusters' operations. Each is a document, and the columns by which it
// is found.
namespace tarn::store {

enum class DataprocKind : std::uint8_t { kJob, kBatch, kCluster, kOperation };

// What the server still has to do about one.
enum class Phase : std::uint8_t { kQueued, kRunning, kStanding, kOperating, kEnded };

struct DataprocPlace {
  DataprocKind kind = DataprocKind::kJob;
  std::string project;
  std::string region;
};

struct DataprocRecord {
  DataprocPlace place;
  std::string id;
  std::string uuid;
  std::string request_id;    // It may be empty.
  std::string cluster_uuid;  // Of a job or an operation.
  Phase phase = Phase::kQueued;
  Timestamp changed;
  std::string document;
};

struct Document {
  std::int64_t number = 0;  // In order of creation.
  std::string text;
};
using Documents = std::vector<Document>;

// Inserts it, or changes the phase and the document of the one with its UUID.
Status PutDataproc(Transaction& tx, const DataprocRecord& record);
Status DeleteDataproc(Transaction& tx, std::string_view uuid);

// Each of these finds at most one.
Result<Documents> DataprocById(Transaction& tx, const DataprocPlace& place, std::string_view id);
Result<Documents> DataprocByUuid(Transaction& tx, const DataprocPlace& place,
                                 std::string_view uuid);
Result<Documents> DataprocByRequest(Transaction& tx, const DataprocPlace& place,
                                    std::string_view request_id);

// Newest first.
Result<Documents> DataprocBefore(Transaction& tx, const DataprocPlace& place, std::int64_t number,
                                 std::int64_t limit);

// Oldest first.
Result<Documents> DataprocInPhase(Transaction& tx, Phase phase, std::int64_t limit);
Result<Documents> DataprocOfCluster(Transaction& tx, Phase phase, std::string_view cluster_uuid);

// Of one kind, those that ended before `cutoff` or have `kept` newer ones.
Result<Documents> ExpiredDataproc(Transaction& tx, DataprocKind kind, Timestamp cutoff,
                                  std::int64_t kept, std::int64_t limit);

// In order of name.
Result<std::vector<std::string>> DataprocRegions(Transaction& tx, std::string_view project);

Result<std::int64_t> CountDataproc(Transaction& tx, Phase phase);
Result<bool> IsLiveDataproc(Transaction& tx, std::string_view uuid);
Result<bool> HasLiveDataproc(Transaction& tx, std::string_view project);

}  // namespace tarn::store
