#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/properties.h"
#include "base/result.h"
#include "iceberg/avro/codec.h"
#include "iceberg/avro/data_file.h"
#include "iceberg/avro/manifest_list.h"

namespace tarn::iceberg {

enum class EntryStatus : std::uint8_t { kExisting, kAdded, kDeleted };

// An empty number is inherited from the manifest list. After reading, only an entry that was not
// added can still lack a sequence number, as those of early format 2 writers do.
struct ManifestEntry {
  EntryStatus status = EntryStatus::kAdded;
  std::optional<std::int64_t> snapshot_id;
  std::optional<std::int64_t> sequence_number;
  std::optional<std::int64_t> file_sequence_number;
  DataFile file;

  bool operator==(const ManifestEntry&) const = default;
};

struct Manifest {
  Properties metadata;  // The header: `schema`, `partition-spec`, `format-version` and so on.
  std::vector<ManifestEntry> entries;
};

// Reads formats 1 to 3, and fills in the snapshot ids, sequence numbers and row ids that entries
// inherit from `listed`. For a manifest that a format 1 snapshot names itself, pass `{}`. Fails as
// ReadManifestList does.
Result<Manifest> ReadManifest(std::string_view bytes, const ManifestFile& listed);

// The texts are JSON. The defaults describe an unpartitioned table without columns.
struct ManifestOptions {
  int format_version = 2;
  std::string schema = R"({"type":"struct","schema-id":0,"fields":[]})";
  std::int32_t schema_id = 0;
  std::string partition_spec = "[]";  // The spec's fields.
  std::int32_t partition_spec_id = 0;
  std::string partition_avro_fields = "[]";  // The tuple's Avro fields, each with its `field-id`.
  avro::Codec codec = avro::Codec::kDeflate;
};

// Leaves out the fields that the format lacks. Fails with kInvalidArgument on a mix of data and
// deletes, on deletes that the format cannot hold, and on a value that does not fit its field.
Result<std::string> WriteManifest(const std::vector<ManifestEntry>& entries,
                                  const ManifestOptions& options = {});

// `listed` with the content and the counts of a manifest that holds `entries`.
ManifestFile WithCounts(ManifestFile listed, const std::vector<ManifestEntry>& entries);

}  // namespace tarn::iceberg
