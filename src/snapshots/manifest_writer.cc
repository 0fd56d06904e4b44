#include "snapshots/manifest_writer.h"

#include <algorithm>
#include <cstring>

#include "base/crypto.h"
#include "base/uuid.h"
#include "iceberg/by_id.h"
#include "snapshots/partition_summary.h"

namespace tarn::snapshots {
namespace {

using iceberg::EntryStatus;
using iceberg::ManifestEntry;
using iceberg::PrimitiveType;

constexpr std::int64_t kFormat1BlockBytes = 64 * kMiB;

iceberg::SnapshotId NewSnapshotId() {
  std::uint64_t bits = 0;
  std::memcpy(&bits, RandomBytes(sizeof bits).data(), sizeof bits);
  return iceberg::SnapshotId{static_cast<std::int64_t>(bits >> 1U)};
}

}  // namespace

ManifestWriter::ManifestWriter(const iceberg::TableMetadata& table, std::string folder,
                               NewFiles& files, std::optional<iceberg::SnapshotId> id)
    : table_(table),
      folder_(std::move(folder)),
      files_(files),
      snapshot_id_(id ? *id : NewSnapshotId()),
      sequence_number_(table.format_version == 1 ? 0 : table.last_sequence_number + 1),
      uuid_(NewUuid()) {}

Result<iceberg::ManifestFile> ManifestWriter::Write(iceberg::SpecId spec_id,
                                                    std::vector<ManifestEntry> entries) {
  const iceberg::PartitionSpec* spec = FindById(table_.specs, spec_id);
  if (spec == nullptr) return Invalid("The table has no partition spec {}", spec_id);
  const std::vector<PrimitiveType> types = TARN_TRY(PartitionTypes(table_, *spec));
  iceberg::ManifestFile listed{.path = fmt::format("{}/{}-m{}.avro", folder_, uuid_, written_++),
                               .partition_spec_id = std::to_underlying(spec_id),
                               .sequence_number = sequence_number_,
                               .min_sequence_number = sequence_number_,
                               .added_snapshot_id = std::to_underlying(snapshot_id_)};
  listed.partitions = TARN_TRY(ConformTuples(entries, *spec, types));
  for (ManifestEntry& entry : entries) {
    if (table_.format_version == 1) entry.file.block_size_in_bytes = kFormat1BlockBytes;
    if (entry.status != EntryStatus::kExisting) {
      entry.snapshot_id = listed.added_snapshot_id;
    } else if (!entry.sequence_number) {
      return Invalid("A manifest gives {} no sequence number", entry.file.path);
    }
    if (entry.status != EntryStatus::kDeleted && entry.sequence_number) {
      listed.min_sequence_number = std::min(listed.min_sequence_number, *entry.sequence_number);
    }
  }
  const std::string bytes = TARN_TRY(WriteManifest(entries, OptionsFor(table_, *spec, types)));
  TARN_TRY(files_.Create(listed.path, bytes));
  listed.length = std::ssize(bytes);
  return WithCounts(std::move(listed), entries);
}

Result<ManifestWriter::List> ManifestWriter::WriteList(std::vector<iceberg::ManifestFile> manifests,
                                                       std::optional<iceberg::SnapshotId> parent) {
  List list{.path = fmt::format("{}/snap-{}-1-{}.avro", folder_, snapshot_id_, uuid_)};
  if (table_.format_version >= iceberg::kRowLineageSince) {
    iceberg::RowRange& rows = list.rows.emplace(table_.next_row_id);
    for (iceberg::ManifestFile& manifest : manifests) {
      if (manifest.content != iceberg::ManifestContent::kData || manifest.first_row_id) continue;
      manifest.first_row_id = rows.first_row_id + rows.added_rows;
      rows.added_rows +=
          manifest.added_rows_count.value_or(0) + manifest.existing_rows_count.value_or(0);
    }
  }
  iceberg::ManifestListOptions options{.format_version = table_.format_version,
                                       .snapshot_id = std::to_underlying(snapshot_id_),
                                       .sequence_number = sequence_number_,
                                       .first_row_id = table_.next_row_id};
  if (parent) options.parent_snapshot_id = std::to_underlying(*parent);
  const std::string bytes = TARN_TRY(WriteManifestList(manifests, options));
  TARN_TRY(files_.Create(list.path, bytes));
  return list;
}

}  // namespace tarn::snapshots
