#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "iceberg/avro/manifest.h"
#include "iceberg/ids.h"

namespace tarn::scan {

// A file of rows or of deletes in a snapshot. It keeps its manifest alive.
struct LiveFile {
  std::shared_ptr<const iceberg::ManifestEntry> entry;
  iceberg::SpecId spec_id{};

  const iceberg::DataFile& file() const { return entry->file; }
};

// Where a scan comes upon a data file: in which of its manifests, and at which entry. It does not
// depend on the filter.
struct Position {
  std::int64_t manifest = 0;
  std::int64_t entry = 0;

  friend std::strong_ordering operator<=>(const Position&, const Position&) = default;
};

struct FileTask {
  LiveFile data;
  std::vector<LiveFile> deletes;  // Exactly those that may apply to it.
  Position position;
};

// Tells one delete file from another. A Puffin file holds many vectors.
using DeleteName = std::pair<std::string_view, std::int64_t>;
inline DeleteName NameOfDelete(const iceberg::DataFile& file) {
  return {file.path, file.content_offset.value_or(0)};
}

// The column `file_path` of position deletes.
constexpr iceberg::FieldId kDeletedPathId{2147483546};

// Position deletes are either this or a file of paths and positions.
bool IsDeletionVector(const iceberg::DataFile& file);

}  // namespace tarn::scan
