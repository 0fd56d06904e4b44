#include "catalog/draft.h"

#include <algorithm>
#include <utility>

#include "catalog/locations.h"
#include "catalog/metadata_files.h"

namespace tarn::catalog {
namespace {

using iceberg::TableCommit;
using iceberg::TableMetadata;

// Whether the commit only adds snapshots and moves branches that the table has.
bool IsPlainAppend(const TableMetadata& table, const TableCommit& commit) {
  return std::ranges::all_of(commit.updates, [&](const iceberg::TableUpdate& update) {
    const auto* set_ref = std::get_if<iceberg::SetSnapshotRef>(&update);
    return set_ref != nullptr ? table.refs.contains(set_ref->name)
                              : std::holds_alternative<iceberg::AddSnapshot>(update);
  });
}

Result<std::optional<Metadata>> Applied(const Metadata& base, const Commit& commit, Timestamp now) {
  if (const auto* table = std::get_if<TableMetadata>(&base)) {
    return iceberg::Apply(*table, std::get<TableCommit>(commit), now);
  }
  return iceberg::Apply(std::get<iceberg::ViewMetadata>(base),
                        std::get<iceberg::ViewCommit>(commit), now);
}

}  // namespace

Result<bool> Draft::Apply(const Commit& commit, Timestamp now) {
  if (const auto* table = std::get_if<TableMetadata>(&current());
      table != nullptr && iceberg::HasLanded(*table, std::get<TableCommit>(commit))) {
    if (IsPlainAppend(*table, std::get<TableCommit>(commit))) return false;
    // Not a refusal, on which the client would delete files that the table uses.
    return Fail(ErrorCode::kCommitUnknown, "{} has this commit's snapshots from another request",
                Display(name_));
  }
  std::optional<Metadata> applied = TARN_TRY(Applied(current(), commit, now));
  if (!applied) return false;
  moved_ = moved_ || !SameLocations(current(), *applied);
  next_ = std::move(applied);
  return true;
}

Result<std::optional<Revision>> Draft::Finish() {
  if (!next_) return std::nullopt;
  Revision revision{.name = name_, .metadata = *std::move(next_)};
  const std::string previous_file = base_ ? base_->record.metadata_location : "";
  revision.file = TARN_TRY(NextMetadataFile(revision.metadata, previous_file));
  if (!base_) return revision;

  revision.base = {.record = base_->record, .scope = base_->scope};
  revision.moves = moved_;
  if (auto* table = std::get_if<TableMetadata>(&revision.metadata)) {
    expired_files_ = iceberg::LogPreviousFile(
        *table, previous_file, std::get<TableMetadata>(base_->metadata).last_updated);
  }
  return revision;
}

}  // namespace tarn::catalog
