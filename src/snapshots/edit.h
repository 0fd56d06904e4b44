#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "catalog/metastore.h"
#include "scan/planner.h"
#include "snapshots/new_files.h"
#include "snapshots/summary.h"

namespace tarn::snapshots {

// One new snapshot on a table's main branch.
struct Edit {
  enum class Start : std::uint8_t {
    kParent,   // It has the parent's files, but for `removed`.
    kEmptied,  // It deletes every file that the table has when it lands.
    kAfresh,   // It has no parent, as when a table is replaced.
  };

  // The version that the edit was made for. Null for a new table.
  catalog::EntryPtr base;

  // Updates of the schema, the spec, the order or the properties, which land in the same commit. Of
  // a new table, all that make it.
  std::vector<iceberg::TableUpdate> layout;

  Start start = Start::kParent;
  std::vector<iceberg::DataFile> added;  // In the schema and the spec that `layout` leaves.
  std::vector<scan::FileTask> removed;   // As planned at `base`, with their deletes.
  Properties notes;                      // For the summary.

  // Set if it only moves rows between files of the same partitions. The added files take the
  // sequence number of `base`, so that equality deletes committed since then apply to them too.
  struct Compaction {
    iceberg::SpecId spec{};                // Of all its data files.
    std::vector<scan::LiveFile> obsolete;  // Delete files that apply to nothing that stays.
    bool merge_manifests = false;          // All small ones, however few.
  };
  std::optional<Compaction> compaction;

  // Any further condition on the version that it lands on.
  std::function<Status(const catalog::Entry& current)> check;
};

// What the table of an edit looks like after its `layout`.
Result<iceberg::TableMetadata> LaidOut(const Edit& edit, Timestamp now);

// Turns edits into commits. Check RequireRightToWrite before making their files. Thread-safe.
class Editor {
 public:
  Editor(const catalog::Backend& backend, catalog::Metastore& metastore, scan::Planner& planner)
      : backend_(backend), metastore_(metastore), planner_(planner) {}

  // Lands the edit on whatever version is current, however busy the table is, and says what it
  // removed. Keeps `files` unless it is certain that nothing landed. Fails with kCommitConflict if
  // since `base` a removed file has gone or got other deletes, or the table has been replaced or
  // altered so that the added files do not fit it; and with kAlreadyExists if a new table's name
  // has been taken.
  Result<Tally> Land(catalog::Call call, const catalog::EntryName& name, const Edit& edit,
                     NewFiles& files) const;

 private:
  class Attempt;

  const catalog::Backend& backend_;
  catalog::Metastore& metastore_;
  scan::Planner& planner_;
};

}  // namespace tarn::snapshots
