#include "catalog/metadata_cleanup.h"

#include "base/log.h"
#include "base/text.h"
#include "catalog/deleter.h"

namespace tarn::catalog {
namespace {

constexpr std::string_view kEnabled = "write.metadata.delete-after-commit.enabled";

// A registered file's log can name anything, the table's data included.
bool IsMetadataFile(const Location& file) { return file.name().contains(".metadata.json"); }

Status Delete(const Backend& backend, const Catalog& catalog, const Entry& table,
              std::span<const std::string> files) {
  const auto locations = TARN_TRY(backend.store.Read(
      [&](store::Transaction& tx) { return store::LocationsOf(tx, table.record.id); }));
  Deleter deleter = TARN_TRY(Deleter::For(backend, table.record.id, UuidOf(table.metadata),
                                          locations, Deleter::Depth::kMetadataFiles));
  for (const std::string& file : files) {
    const Result<Location> location = catalog.fence.Admit(file);
    if (location && IsMetadataFile(*location)) TARN_TRY(deleter.Delete(*location));
  }
  return {};
}

}  // namespace

void DeleteExpiredMetadata(const Backend& backend, const Catalog& catalog, const Entry& table,
                           std::span<const std::string> files) {
  const auto enabled = FindProperty(PropertiesOf(table.metadata), kEnabled).value_or("false");
  if (files.empty() || !EqualsIgnoringAsciiCase(enabled, "true")) return;
  if (!AllowsDeletion(table.metadata)) return;
  if (const Status deleted = Delete(backend, catalog, table, files); !deleted) {
    LogWarning("old metadata files of {} stay: {}", table.record.name, deleted.error().message);
  }
}

}  // namespace tarn::catalog
