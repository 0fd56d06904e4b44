#include "scan/snapshot_files.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "catalog/metadata_files.h"

namespace tarn::scan {
namespace {

// Decoding this much takes several times as long as starting a thread.
constexpr std::size_t kBytesWorthAThread = 64 * kKiB;

// Estimates of the memory that a value holds beyond its own size.
constexpr std::size_t kAllocationBytes = 16;

std::size_t HeapBytes(const std::string& text) {
  return text.capacity() <= std::string().capacity() ? 0 : text.capacity() + kAllocationBytes;
}

std::size_t HeapBytes(const std::optional<std::string>& text) {
  return text ? HeapBytes(*text) : 0;
}

template <class T>
std::size_t ArrayBytes(const std::vector<T>& items) {
  return items.empty() ? 0 : (items.capacity() * sizeof(T)) + kAllocationBytes;
}

std::size_t HeapBytes(const iceberg::DataFile& file) {
  std::size_t bytes = HeapBytes(file.path) + HeapBytes(file.format) + HeapBytes(file.key_metadata) +
                      HeapBytes(file.referenced_data_file) + ArrayBytes(file.partition) +
                      ArrayBytes(file.split_offsets) + ArrayBytes(file.equality_ids);
  for (const auto* counts :
       {&file.column_sizes, &file.value_counts, &file.null_value_counts, &file.nan_value_counts}) {
    bytes += HeapBytes(counts->encoded());
  }
  bytes += HeapBytes(file.lower_bounds.encoded()) + HeapBytes(file.upper_bounds.encoded());
  for (const auto& part : file.partition) {
    if (const auto* text = std::get_if<std::string>(&part.value)) bytes += HeapBytes(*text);
  }
  return bytes;
}

std::size_t HeapBytes(const iceberg::Manifest& manifest) {
  constexpr std::size_t kPropertyBytes = 112;
  std::size_t bytes = ArrayBytes(manifest.entries);
  for (const auto& [key, value] : manifest.metadata)
    bytes += kPropertyBytes + HeapBytes(key) + HeapBytes(value);
  for (const iceberg::ManifestEntry& entry : manifest.entries) bytes += HeapBytes(entry.file);
  return bytes;
}

std::size_t HeapBytes(const SnapshotFiles::List& list) {
  std::size_t bytes = ArrayBytes(list);
  for (const iceberg::ManifestFile& listed : list) {
    bytes +=
        HeapBytes(listed.path) + HeapBytes(listed.key_metadata) + ArrayBytes(listed.partitions);
    for (const iceberg::FieldSummary& summary : listed.partitions) {
      bytes += HeapBytes(summary.lower_bound) + HeapBytes(summary.upper_bound);
    }
  }
  return bytes;
}

Result<iceberg::Manifest> ReadToKeep(std::string_view bytes, const iceberg::ManifestFile& listed) {
  iceberg::Manifest manifest = TARN_TRY(iceberg::ReadManifest(bytes, listed));
  manifest.metadata.erase("schema");
  manifest.metadata.erase("iceberg.schema");
  manifest.entries.shrink_to_fit();
  return manifest;
}

}  // namespace

Result<SnapshotFiles::Admitted> SnapshotFiles::Admit(FileGuard& guard, const Wanted& wanted) {
  Location file = TARN_TRY(guard.Admit(wanted.path));
  std::string key =
      fmt::format("{} {} {} {}", wanted.noun, guard.table_key(), wanted.variant, file.uri());
  return Admitted{
      .noun = wanted.noun, .path = wanted.path, .file = std::move(file), .key = std::move(key)};
}

template <class T, class Decode>
Result<std::shared_ptr<const T>> SnapshotFiles::Load(FileGuard& guard, const Wanted& wanted,
                                                     const Decode& decode) {
  const Admitted admitted = TARN_TRY(Admit(guard, wanted));
  if (auto cached = cache_.Find(admitted.key)) {
    return std::static_pointer_cast<const T>(std::move(cached));
  }
  return Fetch<T>(admitted, decode);
}

template <class T, class Decode>
Result<std::shared_ptr<const T>> SnapshotFiles::Fetch(const Admitted& wanted,
                                                      const Decode& decode) {
  Result<T> decoded = files_.Read(wanted.file, catalog::kMaxMetadataFileBytes).and_then(decode);
  if (!decoded) {
    return Fail(decoded.error().code, "Cannot read the {} {}: {}", wanted.noun, wanted.path,
                decoded.error().message);
  }
  auto shared = std::make_shared<const T>(*std::move(decoded));
  cache_.Add(wanted.key, shared, sizeof(T) + HeapBytes(*shared));
  return shared;
}

Result<std::shared_ptr<const SnapshotFiles::List>> SnapshotFiles::Manifests(
    FileGuard& guard, const iceberg::Snapshot& snapshot) {
  if (snapshot.manifest_list) {
    const Wanted wanted{.noun = "manifest list",
                        .path = *snapshot.manifest_list,
                        .variant = fmt::to_string(snapshot.id)};
    return Load<List>(guard, wanted, &iceberg::ReadManifestList);
  }
  List list;
  list.reserve(snapshot.manifests.size());
  for (const std::string& path : snapshot.manifests) {
    list.push_back(TARN_TRY(Describe(guard, path, snapshot.id)));
  }
  return std::make_shared<const List>(std::move(list));
}

Result<iceberg::ManifestFile> SnapshotFiles::Describe(FileGuard& guard, const std::string& path,
                                                      iceberg::SnapshotId snapshot) {
  const auto describe = [&](std::string_view bytes) -> Result<List> {
    iceberg::ManifestFile listed{.path = path,
                                 .length = std::ssize(bytes),
                                 .added_snapshot_id = std::to_underlying(snapshot)};
    const iceberg::Manifest manifest = TARN_TRY(iceberg::ReadManifest(bytes, listed));
    const auto spec = ParseInteger<std::int32_t>(
        FindProperty(manifest.metadata, "partition-spec-id").value_or("0"));
    if (!spec) return Invalid("Its partition-spec-id is not a number");
    listed.partition_spec_id = *spec;
    // Only the snapshot that wrote a manifest has added or deleted entries in it.
    for (const iceberg::ManifestEntry& entry : manifest.entries) {
      if (entry.status == iceberg::EntryStatus::kExisting) continue;
      listed.added_snapshot_id = entry.snapshot_id.value_or(listed.added_snapshot_id);
    }
    return List{WithCounts(std::move(listed), manifest.entries)};
  };
  const Wanted wanted{
      .noun = "format 1 manifest", .path = path, .variant = fmt::to_string(snapshot)};
  return TARN_TRY(Load<List>(guard, wanted, describe))->front();
}

Result<SnapshotFiles::ManifestPtr> SnapshotFiles::Manifest(FileGuard& guard,
                                                           const iceberg::ManifestFile& listed) {
  return TARN_TRY(Several(guard, std::array{&listed})).front();
}

Result<std::vector<SnapshotFiles::ManifestPtr>> SnapshotFiles::Several(
    FileGuard& guard, std::span<const iceberg::ManifestFile* const> listed) {
  struct Missing {
    std::size_t index;
    Admitted admitted;
  };
  std::vector<ManifestPtr> manifests(listed.size());
  std::vector<Missing> missing;
  std::size_t missing_bytes = 0;
  for (std::size_t i = 0; i < listed.size(); ++i) {
    Admitted admitted = TARN_TRY(AdmitManifest(guard, *listed[i]));
    manifests[i] = std::static_pointer_cast<const iceberg::Manifest>(cache_.Find(admitted.key));
    if (manifests[i]) continue;
    missing.push_back({.index = i, .admitted = std::move(admitted)});
    missing_bytes += static_cast<std::size_t>(listed[i]->length);
  }
  const auto fetch = [&](std::size_t i) -> Status {
    const std::size_t index = missing[i].index;
    const auto read = [&](std::string_view bytes) { return ReadToKeep(bytes, *listed[index]); };
    manifests[index] = TARN_TRY(Fetch<iceberg::Manifest>(missing[i].admitted, read));
    return {};
  };
  TARN_TRY(threads_.ForEach(missing.size(), missing_bytes / kBytesWorthAThread, fetch));
  return manifests;
}

Result<SnapshotFiles::Admitted> SnapshotFiles::AdmitManifest(FileGuard& guard,
                                                             const iceberg::ManifestFile& listed) {
  if (listed.key_metadata && !listed.key_metadata->empty()) {
    return Fail(ErrorCode::kUnsupported, "Cannot read the manifest {}: it is encrypted",
                listed.path);
  }
  return Admit(guard,
               {.noun = "manifest",
                .path = listed.path,
                .variant = fmt::format("{} {} {} {}", listed.length, listed.added_snapshot_id,
                                       listed.sequence_number, listed.first_row_id.value_or(-1))});
}

Result<SharedBytes> SnapshotFiles::Puffin(FileGuard& guard, const iceberg::DataFile& vector) {
  const Wanted wanted{.noun = "Puffin file",
                      .path = vector.path,
                      .variant = fmt::to_string(vector.file_size_in_bytes)};
  return Load<std::string>(guard, wanted,
                           [](std::string bytes) { return Result<std::string>(std::move(bytes)); });
}

}  // namespace tarn::scan
