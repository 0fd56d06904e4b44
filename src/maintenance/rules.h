#pragma once

#include <chrono>
#include <cstdint>

#include "base/bytes.h"
#include "base/properties.h"
#include "base/result.h"

// Upkeep: compacting tables, expiring their snapshots, and cleaning their folders.
namespace tarn::maintenance {

using Duration = std::chrono::milliseconds;

// A younger file may belong to a commit that is still to come.
constexpr Duration kLeastSafeOrphanAge = std::chrono::days(1);

// What one run goes by. docs/upkeep.md describes each, under the key that `With` reads.
struct Rules {
  Duration interval = std::chrono::minutes(10);
  std::int64_t min_files = 20;
  std::int64_t budget_bytes = std::int64_t{4096} * kMiB;
  Duration snapshot_age = std::chrono::days(5);
  std::int64_t keep_snapshots = 1;
  Duration ref_age = Duration::max();
  Duration writer_age = std::chrono::days(7);
  Duration orphan_age = std::chrono::days(3);

  // For a run that someone asked for: it does all that can be done, and not only what pays.
  bool thorough = false;
  bool no_writers = false;  // The operator's word that no file is yet to be committed.

  // Refuses an unknown key, and a value that is not a whole number in its range.
  Result<Rules> With(const Properties& settings) const;

  // By a table's `history.expire.*` properties.
  Result<Rules> WithRetentionOf(const Properties& table) const;

  Rules Thorough() const;
};

}  // namespace tarn::maintenance
