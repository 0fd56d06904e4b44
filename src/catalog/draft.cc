#include "catalog/draft.h"

#include <algorithm>
#include <utility>

#include "catalog/metadata_files.h"

namespace tarn::catalog {
namespace {

using iceberg::TableCommit;
using iceberg::TableMetadata;

template <class Update>
bool Has(const TableCommit& commit) {
  return std::ranges::any_of(commit.updates, [](const iceberg::TableUpdate& update) {
    return std::holds_alternative<Update>(update);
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

bool IsUnique(const Commit& commit) {
  const auto* table = std::get_if<TableCommit>(&commit);
  return table != nullptr && (Has<iceberg::AddSnapshot>(*table) ||
                              (iceberg::IsCreate(*table) && Has<iceberg::AssignUuid>(*table)));
}

bool Draft::HasLanded(const Commit& commit) const {
  const auto* table = std::get_if<TableMetadata>(&current());
  return table != nullptr && iceberg::HasLanded(*table, std::get<TableCommit>(commit));
}

Result<bool> Draft::Apply(const Commit& commit, Timestamp now) {
  if (HasLanded(commit)) return false;
  std::optional<Metadata> applied = TARN_TRY(Applied(current(), commit, now));
  if (!applied) return false;
  next_ = std::move(applied);
  return true;
}

Result<std::optional<Revision>> Draft::Finish() {
  if (!next_) return std::nullopt;
  Revision revision{.name = name_, .metadata = *std::move(next_)};
  const std::string previous_file = base_ ? base_->record.metadata_location : "";
  revision.file = TARN_TRY(NextMetadataFile(revision.metadata, previous_file));
  if (!base_) return revision;

  revision.base = base_->record;
  if (auto* table = std::get_if<TableMetadata>(&revision.metadata)) {
    expired_files_ = iceberg::LogPreviousFile(
        *table, previous_file, std::get<TableMetadata>(base_->metadata).last_updated);
  }
  return revision;
}

}  // namespace tarn::catalog
