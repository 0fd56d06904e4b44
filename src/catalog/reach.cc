#include "catalog/reach.h"

#include <string>
#include <unordered_set>
#include <vector>

#include "catalog/metadata_files.h"
#include "iceberg/avro/manifest.h"

namespace tarn::catalog {
namespace {

class Walker {
 public:
  Walker(storage::ObjectStore& files, const Catalog& catalog, const Walk& walk)
      : files_(files), catalog_(catalog), walk_(walk) {}

  const Blind& blind() const { return blind_; }

  Status Table(const iceberg::TableMetadata& table) {
    if (walk_.may_read) {
      for (const auto& snapshot : table.snapshots) TARN_TRY(Snapshot(*snapshot));
    }
    for (const auto& statistics : table.statistics) TARN_TRY(Visit(statistics.path));
    for (const auto& statistics : table.partition_statistics) TARN_TRY(Visit(statistics.path));
    for (const auto& previous : table.metadata_log) TARN_TRY(Visit(*previous.file));
    return {};
  }

  Status Visit(std::string_view file) {
    const Result<Location> location = catalog_.fence.Admit(file);
    if (location) return walk_.visit(*location);
    if (walk_.fenced_off) walk_.fenced_off(file);
    return {};
  }

 private:
  Status Snapshot(const iceberg::Snapshot& snapshot) {
    for (const std::string& path : snapshot.manifests) TARN_TRY(Manifest({.path = path}));
    if (!snapshot.manifest_list) return {};
    const auto manifests = TARN_TRY(Open(*snapshot.manifest_list, &iceberg::ReadManifestList));
    if (!manifests) return {};
    for (const iceberg::ManifestFile& listed : *manifests) {
      if (!walk_.is_known || !walk_.is_known(listed)) TARN_TRY(Manifest(listed));
    }
    return Visit(*snapshot.manifest_list);
  }

  Status Manifest(const iceberg::ManifestFile& listed) {
    if (!seen_manifests_.insert(listed.path).second) return {};
    const auto manifest = TARN_TRY(Open(
        listed.path, [&](std::string_view bytes) { return iceberg::ReadManifest(bytes, listed); }));
    if (!manifest) return {};
    for (const iceberg::ManifestEntry& entry : manifest->entries) {
      if (walk_.live_only && entry.status == iceberg::EntryStatus::kDeleted) continue;
      TARN_TRY(Visit(entry.file.path));
    }
    return Visit(listed.path);
  }

  // Empty if the walk is blind to this file.
  template <class Decode, class T = std::invoke_result_t<Decode, std::string_view>::value_type>
  Result<std::optional<T>> Open(std::string_view file, const Decode& decode) {
    Result<T> decoded = Read(file).and_then(decode);
    if (decoded) return *std::move(decoded);
    if (!IsRefusal(decoded.error().code)) return std::unexpected(std::move(decoded).error());
    ++(decoded.error().code == ErrorCode::kNotFound ? blind_.missing : blind_.unreadable);
    return std::nullopt;
  }

  Result<std::string> Read(std::string_view file) {
    const Location location = TARN_TRY(catalog_.fence.Admit(file));
    if (!TARN_TRY(walk_.may_read(location))) return Fail(ErrorCode::kForbidden, "{}", file);
    return files_.Read(location, kMaxMetadataFileBytes);
  }

  storage::ObjectStore& files_;
  const Catalog& catalog_;
  const Walk& walk_;
  std::unordered_set<std::string> seen_manifests_;
  Blind blind_;
};

}  // namespace

Result<Blind> WalkFiles(storage::ObjectStore& files, const Catalog& catalog,
                        const Metadata& metadata, std::string_view file, const Walk& walk) {
  Walker walker(files, catalog, walk);
  if (const auto* table = std::get_if<iceberg::TableMetadata>(&metadata)) {
    TARN_TRY(walker.Table(*table));
  }
  TARN_TRY(walker.Visit(file));
  return walker.blind();
}

}  // namespace tarn::catalog
