#include "catalog/metadata_files.h"

#include <cstdint>

#include "base/deflate.h"
#include "base/text.h"
#include "base/uuid.h"
#include "catalog/locations.h"
#include "iceberg/json/metadata.h"
#include "storage/cloud_location.h"

namespace tarn::catalog {
namespace {

constexpr std::string_view kCodec = "write.metadata.compression-codec";
constexpr std::string_view kPlainSuffix = ".metadata.json";
constexpr std::string_view kGzipSuffix = ".gz.metadata.json";

Result<std::string_view> Suffix(const Metadata& metadata) {
  const std::string_view codec =
      FindProperty(PropertiesOf(metadata), kCodec)
          .value_or(KindOf(metadata) == EntryKind::kView ? "gzip" : "none");
  if (EqualsIgnoringAsciiCase(codec, "none")) return kPlainSuffix;
  if (EqualsIgnoringAsciiCase(codec, "gzip")) return kGzipSuffix;
  return Invalid("{} must be none or gzip, not {}", kCodec, codec);
}

// A file that other software named may have no number.
std::int64_t NextNumber(std::string_view previous_file) {
  const std::string_view name = previous_file.substr(previous_file.rfind('/') + 1);
  const auto number = ParseInteger<std::uint32_t>(name.substr(0, name.find('-')));
  return number ? std::int64_t{*number} + 1 : 0;
}

Result<Metadata> Decode(EntryKind kind, std::string bytes) {
  if (IsGzip(bytes)) bytes = TARN_TRY(Gunzip(bytes, kMaxMetadataFileBytes));
  if (kind == EntryKind::kTable) return iceberg::ParseTableMetadata(bytes);
  return iceberg::ParseViewMetadata(bytes);
}

template <class Write>
auto Encode(const Location& file, std::string_view json, const Write& write)
    -> decltype(write(json)) {
  if (json.size() > kMaxMetadataFileBytes) {
    return Fail(ErrorCode::kTooLarge, "The metadata would exceed {} MiB: expire some snapshots",
                kMaxMetadataFileBytes / kMiB);
  }
  return file.name().ends_with(kGzipSuffix) ? write(Gzip(json)) : write(json);
}

}  // namespace

Result<std::string> NextMetadataFile(const Metadata& metadata, std::string_view previous_file) {
  const std::string_view suffix = TARN_TRY(Suffix(metadata));
  return fmt::format("{}/{:05}-{}{}", MetadataFolder(metadata), NextNumber(previous_file),
                     NewUuid(), suffix);
}

SharedBytes SerializeMetadata(const Metadata& metadata) {
  const auto* table = std::get_if<iceberg::TableMetadata>(&metadata);
  return Share(table != nullptr
                   ? iceberg::SerializeTableMetadata(*table)
                   : iceberg::SerializeViewMetadata(std::get<iceberg::ViewMetadata>(metadata)));
}

Status WriteMetadataFile(storage::ObjectStore& files, const Location& file, std::string_view json) {
  return Encode(file, json, [&](std::string_view bytes) { return files.Create(file, bytes); });
}

Result<storage::Syncs> BeginMetadataFile(storage::ObjectStore& files, const Location& file,
                                         std::string_view json) {
  return Encode(file, json, [&](std::string_view bytes) { return files.BeginCreate(file, bytes); });
}

Result<Metadata> ReadMetadataFile(storage::ObjectStore& files, const Catalog& catalog,
                                  EntryKind kind, std::string_view file) {
  const Location location = TARN_TRY(catalog.fence.Admit(file));
  Result<std::string> bytes = files.Read(location, kMaxMetadataFileBytes);
  if (FailedWith(bytes, ErrorCode::kNotFound)) return MissingMetadataFile(file);
  Result<Metadata> metadata = Decode(kind, TARN_TRY(std::move(bytes)));
  if (metadata) return metadata;
  return Invalid("{} is not valid {} metadata: {}", file, FoldCase(Display(kind)),
                 metadata.error().message);
}

Result<bool> IsThere(storage::ObjectStore& files, const Location& file) {
  if (storage::CloudOf(file) && files.KnownToExist(file)) return true;
  return files.Exists(file);
}

std::unexpected<Error> MissingMetadataFile(std::string_view file) {
  return Fail(ErrorCode::kNotFound, "Failed to open input stream for file: {}", file);
}

}  // namespace tarn::catalog
