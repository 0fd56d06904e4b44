#include "snapshots/edit.h"

#include <boost/json/serialize.hpp>

#include "base/json/object.h"
#include "base/uuid.h"
#include "catalog/locations.h"
#include "iceberg/by_id.h"
#include "iceberg/json/metadata.h"
#include "iceberg/json/snapshots.h"
#include "snapshots/carrier.h"
#include "snapshots/conflicts.h"

namespace tarn::snapshots {
namespace {

using iceberg::TableMetadata;

std::string_view OperationOf(const Edit& edit, const Tally& removed) {
  if (edit.compaction) return "replace";
  if (removed.data_files == 0 && edit.start != Edit::Start::kEmptied) return "append";
  return edit.added.empty() ? "delete" : "overwrite";
}

Result<TableMetadata> Updated(const TableMetadata& table,
                              const std::vector<iceberg::TableUpdate>& updates, Timestamp now) {
  std::optional<TableMetadata> next = TARN_TRY(iceberg::Apply(table, {.updates = updates}, now));
  return next ? *std::move(next) : table;
}

std::vector<iceberg::TableRequirement> RequirementsOn(const TableMetadata& table) {
  std::vector<iceberg::TableRequirement> requirements = {
      iceberg::AssertRefSnapshotId{std::string(iceberg::kMainBranch), CurrentSnapshotId(table)},
      iceberg::AssertCurrentSchemaId{table.current_schema_id},
      iceberg::AssertLastAssignedFieldId{table.last_column_id},
      iceberg::AssertDefaultSpecId{table.default_spec_id},
      iceberg::AssertLastAssignedPartitionId{table.last_partition_id}};
  if (!table.uuid.empty()) requirements.emplace_back(iceberg::AssertTableUuid{table.uuid});
  return requirements;
}

}  // namespace

Result<TableMetadata> LaidOut(const Edit& edit, Timestamp now) {
  if (!edit.base) return iceberg::ApplyCreate({.updates = edit.layout}, "", "", now);
  return Updated(std::get<TableMetadata>(edit.base->metadata), edit.layout, now);
}

// The commit of an edit on one version of its table, with the manifests that only it names.
class Editor::Attempt {
 public:
  Attempt(const Editor& editor, const catalog::Call& call, const Edit& edit)
      : editor_(editor), call_(call), edit_(edit), files_(editor.backend_.files, call.catalog) {}

  Result<iceberg::TableCommit> BuildFirst() {
    catalog::Metadata table = TARN_TRY(LaidOut(edit_, now_));
    return Finish(table, nullptr, {iceberg::AssertCreate{}});
  }

  Result<iceberg::TableCommit> Build(const catalog::Entry& current) {
    const auto& before = TableOf(current);
    TARN_TRY(CheckLayout(edit_, before));
    if (!catalog::SameLocations(current.metadata, edit_.base->metadata)) {
      return Fail(ErrorCode::kCommitConflict, "Another writer has moved the table");
    }
    if (edit_.check) TARN_TRY(edit_.check(current));
    scan::FileGuard guard(editor_.backend_, call_, current);
    TARN_TRY(CheckDeletes(edit_, call_, current, editor_.planner_, guard));
    if (edit_.layout.empty()) return Finish(current.metadata, &guard, RequirementsOn(before));
    const catalog::Metadata table = TARN_TRY(Updated(before, edit_.layout, now_));
    return Finish(table, &guard, RequirementsOn(before));
  }

  // Keeps the manifests and `files` if the commit has landed, or may have.
  Result<Tally> Settle(const Result<catalog::EntryPtr>& outcome, NewFiles& files) {
    const bool unchanged = !outcome && outcome.error().code < ErrorCode::kCommitUnknown;
    if (!unchanged) {
      files_.Keep();
      files.Keep();
    }
    return outcome.transform([&](const auto& /*entry*/) { return removed_; });
  }

 private:
  using Manifests = std::vector<iceberg::ManifestFile>;

  Result<iceberg::TableCommit> Finish(const catalog::Metadata& metadata, scan::FileGuard* guard,
                                      std::vector<iceberg::TableRequirement> requirements) {
    const auto& table = std::get<TableMetadata>(metadata);
    ManifestWriter writer(table, catalog::MetadataFolder(metadata), files_);
    const auto head = table.refs.find(iceberg::kMainBranch);
    iceberg::SnapshotRef ref = head == table.refs.end() ? iceberg::SnapshotRef() : head->second;
    const iceberg::Snapshot* parent = nullptr;
    if (head != table.refs.end() && edit_.start != Edit::Start::kAfresh) {
      parent = &GetById(table.snapshots, ref.snapshot_id);
    }
    Manifests manifests = TARN_TRY(Carry(table, parent, guard, writer));
    if (!edit_.added.empty()) manifests.insert(manifests.begin(), TARN_TRY(Add(table, writer)));
    auto snapshot = TARN_TRY(Describe(table, parent, writer, std::move(manifests)));
    ref.snapshot_id = snapshot->id;

    iceberg::TableCommit commit{.requirements = std::move(requirements), .updates = edit_.layout};
    commit.updates.emplace_back(iceberg::AddSnapshot{std::move(snapshot)});
    commit.updates.emplace_back(iceberg::SetSnapshotRef{std::string(iceberg::kMainBranch), ref});
    return commit;
  }

  Result<Manifests> Carry(const TableMetadata& table, const iceberg::Snapshot* parent,
                          scan::FileGuard* guard, ManifestWriter& writer) {
    if (guard == nullptr) return {};
    Manifests old;
    if (parent != nullptr) old = TARN_TRY(editor_.planner_.Manifests(*guard, *parent));
    Carrier carrier(table, editor_.planner_, *guard, writer);
    if (edit_.compaction) {
      carrier.AlsoRemove(edit_.compaction->obsolete);
      if (edit_.compaction->merge_manifests) carrier.MergeAll();
    }
    Result<Manifests> carried = edit_.start == Edit::Start::kEmptied
                                    ? carrier.Emptied(std::move(old))
                                    : carrier.Without(std::move(old), edit_.removed);
    removed_ = carrier.removed();
    return carried;
  }

  Result<iceberg::ManifestFile> Add(const TableMetadata& table, ManifestWriter& writer) {
    std::vector<iceberg::ManifestEntry> entries;
    entries.reserve(edit_.added.size());
    for (const iceberg::DataFile& file : edit_.added) {
      entries.push_back({.file = file});
      added_.Count(file);
    }
    if (edit_.compaction) {
      const auto& base = std::get<TableMetadata>(edit_.base->metadata);
      const std::int64_t number = GetById(base.snapshots, *CurrentSnapshotId(base)).sequence_number;
      for (iceberg::ManifestEntry& entry : entries) entry.sequence_number = number;
      return writer.Write(edit_.compaction->spec, std::move(entries));
    }
    // The default may have changed since the files were partitioned.
    const TableMetadata& written_for =
        edit_.layout.empty() ? std::get<TableMetadata>(edit_.base->metadata) : table;
    return writer.Write(written_for.default_spec_id, std::move(entries));
  }

  Result<std::shared_ptr<const iceberg::Snapshot>> Describe(const TableMetadata& table,
                                                            const iceberg::Snapshot* parent,
                                                            ManifestWriter& writer,
                                                            Manifests manifests) const {
    const auto parent_id = parent != nullptr ? std::optional(parent->id) : std::nullopt;
    const ManifestWriter::List list = TARN_TRY(writer.WriteList(std::move(manifests), parent_id));
    const bool builds_on = parent != nullptr && edit_.start == Edit::Start::kParent;
    const Properties before = builds_on ? SummaryOf(*parent) : Properties();
    Properties summary = Summarize(added_, removed_, builds_on ? &before : nullptr);
    summary.emplace("operation", OperationOf(edit_, removed_));
    summary.insert_range(edit_.notes);

    boost::json::object json = {{"snapshot-id", std::to_underlying(writer.snapshot_id())}};
    if (parent_id) json["parent-snapshot-id"] = std::to_underlying(*parent_id);
    if (table.format_version > 1) json["sequence-number"] = writer.sequence_number();
    json["timestamp-ms"] = ToMillis(editor_.backend_.clock.Now());
    json["summary"] = ToJson(summary);
    json["manifest-list"] = list.path;
    json["schema-id"] = std::to_underlying(table.current_schema_id);
    if (list.rows) {
      json["first-row-id"] = list.rows->first_row_id;
      json["added-rows"] = list.rows->added_rows;
    }
    const std::string text = boost::json::serialize(json);
    return TARN_TRY(iceberg::ParseSnapshots(std::array{std::string_view(text)})).front();
  }

  const Editor& editor_;
  const catalog::Call& call_;
  const Edit& edit_;
  NewFiles files_;
  Timestamp now_ = editor_.backend_.clock.Now();
  Tally added_;
  Tally removed_;
};

Result<Tally> Editor::Land(catalog::Call call, const catalog::EntryName& name, const Edit& edit,
                           NewFiles& files) const {
  // One request may make many commits, and none of them is a copy of another.
  call.fingerprint = NewUuid();
  call.idempotency_key.reset();
  catalog::Committer& committer = metastore_.committer();
  {
    // The first attempt keeps no other writer waiting, and fills the cache of manifests.
    Attempt attempt(*this, call, edit);
    catalog::EntryPtr current;
    if (edit.base) {
      current = TARN_TRY(metastore_.entries().Load(call, catalog::EntryKind::kTable, name));
    }
    iceberg::TableCommit commit =
        TARN_TRY(current ? attempt.Build(*current) : attempt.BuildFirst());
    Result<Tally> landed =
        attempt.Settle(committer.CommitOne(call, {name, std::move(commit)}), files);
    if (!FailedWith(landed, ErrorCode::kCommitConflict)) return landed;
    if (!edit.base) {
      return Fail(ErrorCode::kAlreadyExists, "Table already exists: {}", Display(name));
    }
  }
  std::optional<Attempt> attempt;
  const auto build = [&](const catalog::EntryPtr& current) {
    return attempt.emplace(*this, call, edit).Build(*current);
  };
  const Result<catalog::EntryPtr> outcome = committer.CommitInTurn(call, name, build);
  if (!attempt) return std::unexpected(outcome.error());
  return attempt->Settle(outcome, files);
}

}  // namespace tarn::snapshots
