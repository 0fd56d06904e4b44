#pragma once

#include <string>
#include <vector>

#include "iceberg/avro/manifest.h"
#include "iceberg/table_metadata.h"
#include "snapshots/manifest_header.h"
#include "snapshots/new_files.h"

namespace tarn::snapshots {

// Writes the manifests and the manifest list of one snapshot.
class ManifestWriter {
 public:
  // `folder` is the table's metadata folder. The snapshot will be the table's next, with a new id
  // unless it is given one.
  ManifestWriter(const iceberg::TableMetadata& table, std::string folder, NewFiles& files,
                 std::optional<iceberg::SnapshotId> id = std::nullopt);

  iceberg::SnapshotId snapshot_id() const { return snapshot_id_; }
  std::int64_t sequence_number() const { return sequence_number_; }

  // Entries that are added or deleted get this snapshot's id.
  Result<iceberg::ManifestFile> Write(iceberg::SpecId spec,
                                      std::vector<iceberg::ManifestEntry> entries);

  struct List {
    std::string path;
    std::optional<iceberg::RowRange> rows;  // The ids that it gave out, from format 3.
  };
  Result<List> WriteList(std::vector<iceberg::ManifestFile> manifests,
                         std::optional<iceberg::SnapshotId> parent);

 private:
  const iceberg::TableMetadata& table_;
  std::string folder_;
  NewFiles& files_;
  iceberg::SnapshotId snapshot_id_;
  std::int64_t sequence_number_;
  std::string uuid_;
  int written_ = 0;
};

}  // namespace tarn::snapshots
