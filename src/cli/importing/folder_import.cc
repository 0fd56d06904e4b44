#include "cli/importing/folder_import.h"

#include <algorithm>
#include <utility>

#include "base/location.h"
#include "base/text.h"
#include "base/uuid.h"
#include "cli/settings/values.h"

namespace tarn::cli {
namespace {

constexpr std::string_view kMetadataFolder = "metadata";
constexpr std::size_t kFoldersPerProgressLine = 1000;
constexpr std::size_t kShortUuidBytes = 8;

struct FoundInFolder {
  std::string kind;
  std::string uuid;
  std::string file;
  std::int64_t updated_ms = 0;
  Levels space;
  std::string name;
};

Result<FoundInFolder> ReadFound(const boost::json::value& json) {
  FoundInFolder found;
  found.kind = TARN_TRY(Field<std::string>(json, "kind"));
  found.uuid = TARN_TRY(Field<std::string>(json, "uuid"));
  found.file = TARN_TRY(Field<std::string>(json, "metadata-location"));
  found.updated_ms = TARN_TRY(Field<std::int64_t>(json, "updated-ms"));
  return found;
}

// Tarn, Trino and Java's catalogs may end a table's folder in a UUID, with or without its dashes.
std::string WithoutUuid(std::string_view folder) {
  const auto is_hex = [](char c) { return std::string_view("0123456789abcdef").contains(c); };
  for (const std::size_t length : {36, 32}) {
    if (folder.size() < length + 2) continue;
    const std::size_t dash = folder.size() - length - 1;
    const std::string_view tail = folder.substr(dash + 1);
    if (folder[dash] == '-' && (length == 36 ? IsUuid(tail) : std::ranges::all_of(tail, is_hex))) {
      return std::string(folder.substr(0, dash));
    }
  }
  return std::string(folder);
}

class FolderWalk {
 public:
  FolderWalk(Location root, ImportRun& run) : root_(std::move(root)), run_(run) {}

  Result<std::vector<FoundInFolder>> Run() && {
    TARN_TRY(Visit(root_));
    std::map<std::pair<Levels, std::string>, int> claims;
    for (const FoundInFolder& each : found_) ++claims[{each.space, each.name}];
    for (FoundInFolder& each : found_) {
      if (claims[{each.space, each.name}] > 1)
        each.name += "_" + each.uuid.substr(0, kShortUuidBytes);
    }
    return std::move(found_);
  }

 private:
  // Returns whether the folder itself holds metadata.
  Result<bool> Visit(const Location& folder) {
    const Result<boost::json::value> reply = run_.Search(folder.uri());
    if (!reply && (folder == root_ || FailedWith(reply, ErrorCode::kIo))) {
      return std::unexpected(reply.error());
    }
    if (!reply) {
      run_.AddFailure("folder " + folder.uri(), reply.error().message);
      return false;
    }
    const auto problems = TARN_TRY(Field<std::vector<std::string>>(*reply, "problems"));
    for (const std::string& problem : problems) run_.AddFailure("folder " + folder.uri(), problem);
    const auto entries =
        TARN_TRY(ReadEach(TARN_TRY(Field<JsonArray>(*reply, "entries")), ReadFound));
    for (const FoundInFolder& entry : entries) TARN_TRY(Keep(entry, folder));
    if (++searched_ % kFoldersPerProgressLine == 0) {
      run_.Say(fmt::format("Searched {} folders, and found {} so far", searched_, found_.size()));
    }
    TARN_TRY(VisitInside(folder, TARN_TRY(Field<std::vector<std::string>>(*reply, "folders"))));
    return !entries.empty() || !problems.empty();
  }

  // A table's partitions, which may be millions, hold no tables.
  Status VisitInside(const Location& folder, std::vector<std::string> names) {
    std::ranges::stable_partition(names, [](const auto& name) { return name == kMetadataFolder; });
    bool in_table = false;
    for (const std::string& name : names) {
      if (in_table && (name == "data" || name.contains('='))) continue;
      const Result<Location> inner = Location::Parse(folder.uri() + "/" + name);
      if (!inner) {
        run_.AddFailure("folder " + folder.uri(), inner.error().message);
        continue;
      }
      const bool holds_metadata = TARN_TRY(Visit(*inner));
      in_table = in_table || (holds_metadata && name == kMetadataFolder);
    }
    return {};
  }

  Status Keep(FoundInFolder entry, Location home) {
    if (home.name() == TARN_TRY(Location::Parse(entry.file)).name()) home = home.Parent().value();
    if (home.name() == kMetadataFolder) home = home.Parent().value();
    entry.name = WithoutUuid(home.name());
    for (auto at = home.Parent(); at && *at != root_ && root_.Contains(*at); at = at->Parent()) {
      std::string_view level = at->name();
      if (level.ends_with(".db")) level.remove_suffix(3);  // As Hive names a namespace's folder.
      entry.space.emplace(entry.space.begin(), level);
    }
    const auto [slot, first] = by_uuid_.try_emplace(entry.uuid, found_.size());
    if (first || entry.uuid.empty()) {
      found_.push_back(std::move(entry));
      return {};
    }
    FoundInFolder& kept = found_[slot->second];
    if (entry.updated_ms > kept.updated_ms) std::swap(kept, entry);
    run_.Say(
        fmt::format("Passing over {}: {} has its UUID and is no older", entry.file, kept.file));
    return {};
  }

  const Location root_;
  ImportRun& run_;
  std::size_t searched_ = 0;
  std::vector<FoundInFolder> found_;
  std::map<std::string, std::size_t> by_uuid_;
};

}  // namespace

Status ImportFolder(const Import& command, ImportRun& run) {
  const Location root = TARN_TRY(Location::Parse(TARN_TRY(ParseLocation(command.source, {}))));
  const std::vector<FoundInFolder> found = TARN_TRY(FolderWalk(root, run).Run());
  if (found.empty()) return Invalid("There is no table or view to import under {}", root.uri());
  run.Say(fmt::format("Found {} under {}", found.size(), root.uri()));
  for (const FoundInFolder& each : found) {
    TARN_TRY(run.AddEntry(each.kind, each.space, each.name, each.file));
  }
  return {};
}

}  // namespace tarn::cli
