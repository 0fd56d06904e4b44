#include "operations/checker.h"

#include <algorithm>
#include <system_error>

#include "base/text.h"
#include "catalog/metadata_files.h"
#include "storage/cloud/check.h"
#include "store/search.h"

namespace tarn::operations {
namespace {

constexpr std::uintmax_t kLeastRoomBytes = 256 * kMiB;
constexpr std::int64_t kMaxEntriesPerCheck = 1000;
constexpr std::chrono::seconds kTimePerCheck{2};

Status CheckEntry(storage::ObjectStore& files, const catalog::Catalog& catalog,
                  const store::EntryRecord& entry) {
  const auto metadata = ReadMetadataFile(files, catalog, entry.kind, entry.metadata_location);
  if (!metadata) {
    return Invalid("{}. {}", metadata.error().message,
                   metadata.error().code == ErrorCode::kForbidden
                       ? "Allow its location with --allow-location"
                       : "Put the file back, or register an earlier one");
  }
  const auto* table = std::get_if<iceberg::TableMetadata>(&*metadata);
  const auto head = table != nullptr ? CurrentSnapshotId(*table) : std::nullopt;
  if (!head) return {};
  const auto snapshot = std::ranges::find(table->snapshots, *head, &iceberg::Snapshot::id);
  if (snapshot == table->snapshots.end() || !(*snapshot)->manifest_list) return {};
  const std::string& list = *(*snapshot)->manifest_list;
  if (TARN_TRY(files.Exists(TARN_TRY(catalog.fence.Admit(list))))) return {};
  return Invalid("Its manifest list {} is missing. Put it back, or use `tarn table rollback`",
                 list);
}

}  // namespace

Status CheckRoom(std::filesystem::path folder) {
  std::error_code error;
  while (!exists(folder, error) && folder.has_relative_path()) folder = folder.parent_path();
  const std::uintmax_t bytes = space(folder, error).available;
  if (error) return Invalid("Cannot look at {}: {}", folder.string(), error.message());
  if (bytes >= kLeastRoomBytes) return {};
  return Invalid("The disk of {} has only {} MiB free. Make room", folder.string(), bytes / kMiB);
}

Result<std::vector<Finding>> Checker::Server(const access::Principal& caller) const {
  TARN_TRY(access::RequireAdministrator(caller));
  return std::vector<Finding>{{"store", place_.Inspect()},
                              {"room for the data directory", CheckRoom(place_.private_folder)}};
}

Result<Finding> Checker::Warehouse(const catalog::Call& call) const {
  TARN_TRY(access::RequireAdministrator(call.caller));
  const auto check = [&](const Location& place) -> Status {
    TARN_TRY(storage::CheckWarehouse(modules_, call.catalog->storage, place));
    return place.is_local() ? CheckRoom(place.path()) : Status();
  };
  return Finding{"warehouse " + call.catalog->warehouse,
                 call.catalog->fence.Admit(call.catalog->warehouse).and_then(check)};
}

Result<EntryFindings> Checker::Entries(const catalog::Call& call, std::int64_t from) const {
  TARN_TRY(access::RequireAdministrator(call.caller));
  const auto deadline = std::chrono::steady_clock::now() + kTimePerCheck;
  const auto entries = TARN_TRY(backend_.store.Read([&](store::Transaction& tx) {
    return store::SearchEntries(
        tx, {.catalog = call.catalog->id, .after = from, .limit = kMaxEntriesPerCheck});
  }));
  EntryFindings findings;
  for (const store::EntryRecord& entry : entries) {
    const Status outcome = CheckEntry(backend_.files, *call.catalog, entry);
    const auto report = [&](store::Transaction& tx) -> Status {
      // A commit or a drop since the listing may rightly have removed the files.
      const auto now = TARN_TRY(store::GetEntry(tx, entry.id));
      if (!now || now->metadata_location != entry.metadata_location) return {};
      const catalog::EntryName name{TARN_TRY(store::NamespaceLevels(tx, now->namespace_id)),
                                    now->name};
      findings.problems.emplace_back(
          FoldCase(catalog::Display(entry.kind)) + " " + catalog::Display(name), outcome);
      return {};
    };
    if (!outcome) TARN_TRY(backend_.store.Read(report));
    if (++findings.checked == kMaxEntriesPerCheck || std::chrono::steady_clock::now() > deadline) {
      findings.next = std::to_underlying(entry.id);
      break;
    }
  }
  return findings;
}

}  // namespace tarn::operations
