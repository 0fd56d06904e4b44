#include "snapshots/append_merge.h"

#include <algorithm>
#include <map>
#include <utility>

#include <boost/json/serialize.hpp>

#include "base/json/object.h"
#include "base/json/parse.h"
#include "base/metrics.h"
#include "base/text.h"
#include "catalog/locations.h"
#include "catalog/metadata_files.h"
#include "iceberg/ancestry.h"
#include "iceberg/by_id.h"
#include "iceberg/json/metadata.h"
#include "iceberg/json/snapshots.h"
#include "snapshots/manifest_writer.h"
#include "snapshots/summary.h"
#include "snapshots/writers.h"

namespace tarn::snapshots {
namespace {

using iceberg::Snapshot;

const metrics::Counter kMergedAppends("tarn_appends_merged_total",
                                      "Appends that lost a race and were rebased");

// In the summary: the manifest list that the client sent.
constexpr std::string_view kMergedFrom = "tarn.merged-from";

// No snapshot has this sequence number, so an entry that is read with it has inherited it.
constexpr std::int64_t kInherited = -1;

// A commit that adds one snapshot and moves a branch to it.
struct Append {
  const Snapshot& snapshot;
  const iceberg::SetSnapshotRef& move;
  Properties summary;
};

std::optional<Append> AsAppend(const iceberg::TableCommit& commit) {
  if (commit.updates.size() != 2) return std::nullopt;
  const auto* add = std::get_if<iceberg::AddSnapshot>(&commit.updates.front());
  const auto* move = std::get_if<iceberg::SetSnapshotRef>(&commit.updates.back());
  if (add == nullptr || move == nullptr || move->ref.snapshot_id != add->snapshot->id ||
      !add->snapshot->manifest_list) {
    return std::nullopt;
  }
  Append append{*add->snapshot, *move, SummaryOf(*add->snapshot)};
  if (FindProperty(append.summary, "operation") != "append" || append.summary.contains("wap.id") ||
      append.summary.contains("source-snapshot-id")) {
    return std::nullopt;
  }
  return append;
}

// Whether the commit asserts that the branch is at the snapshot's parent, and only that is untrue.
bool OnlyLostItsBranch(const iceberg::TableMetadata& table, const iceberg::TableCommit& commit,
                       const Append& append) {
  const auto branch = table.refs.find(append.move.name);
  if (branch == table.refs.end() || branch->second.kind != iceberg::SnapshotRef::Kind::kBranch ||
      append.move.ref.kind != branch->second.kind ||
      append.move.ref.retention != branch->second.retention) {
    return false;
  }
  bool lost = false;
  for (const iceberg::TableRequirement& requirement : commit.requirements) {
    if (CheckRequirement(requirement, table)) continue;
    const auto* ref = std::get_if<iceberg::AssertRefSnapshotId>(&requirement);
    lost = ref != nullptr && ref->name == append.move.name &&
           ref->snapshot_id == append.snapshot.parent_id;
    if (!lost) break;
  }
  return lost;
}

bool HasTheTablesFormat(const iceberg::TableMetadata& table, const Snapshot& snapshot) {
  return snapshot.schema_id == table.current_schema_id &&
         (snapshot.sequence_number > 0) == (table.format_version > 1) &&
         snapshot.rows.has_value() == (table.format_version >= iceberg::kRowLineageSince) &&
         !table.properties.contains("encryption.key-id");
}

// Tarn's compaction changes no row, so no writer's check could have turned on it. An append goes
// past that unless the table says that none is to be merged.
bool MayGoPast(const iceberg::TableMetadata& table, const Append& append) {
  const auto setting = FindProperty(table.properties, "tarn.merge-appends");
  const bool enabled = setting && EqualsIgnoringAsciiCase(*setting, "true");
  if (setting && !enabled) return false;
  const auto since =
      SnapshotsSince(table, table.refs.at(append.move.name).snapshot_id, append.snapshot.parent_id);
  const std::vector<std::string> writers = StreamingWriters(append.summary);
  return since && std::ranges::all_of(*since, [&](const Snapshot* other) {
           const Properties summary = SummaryOf(*other);
           const auto operation = FindProperty(summary, "operation");
           if (!enabled) return operation == "replace" && summary.contains(kUpkeepMark);
           return (operation == "append" || operation == "replace") &&
                  std::ranges::find_first_of(writers, StreamingWriters(summary)) == writers.end();
         });
}

// Reads what the append adds, and writes it down again. Each step fails if a condition is not met.
class Rebuilding {
 public:
  Rebuilding(const catalog::Backend& backend, scan::Planner& planner, scan::FileGuard guard,
             const catalog::Metadata& current, const Append& append)
      : backend_(backend),
        planner_(planner),
        guard_(std::move(guard)),
        current_(current),
        table_(std::get<iceberg::TableMetadata>(current)),
        append_(append) {}

  Result<iceberg::TableCommit> Run(NewFiles& files) {
    const Snapshot& head = GetById(table_.snapshots, table_.refs.at(append_.move.name).snapshot_id);
    boost::json::value json = TARN_TRY(ParseJson(append_.snapshot.serialized));
    boost::json::object& fields = json.as_object();
    if (JsonObject(fields).Find("key-id") != nullptr) return Invalid("It is encrypted");

    ManifestWriter writer(table_, catalog::MetadataFolder(current_), files, append_.snapshot.id);
    std::vector<iceberg::ManifestFile> manifests = TARN_TRY(OwnManifests());
    for (iceberg::ManifestFile& own : manifests) {
      TARN_TRY(Count(own));
      own.sequence_number = own.min_sequence_number = writer.sequence_number();
      own.first_row_id.reset();
    }
    for (iceberg::ManifestFile& listed : TARN_TRY(planner_.Manifests(guard_, head))) {
      if (IsSpent(listed)) continue;
      if (append_.snapshot.rows && listed.content == iceberg::ManifestContent::kData &&
          !listed.first_row_id) {
        return Invalid("The table has rows without ids");
      }
      manifests.push_back(std::move(listed));
    }
    Describe(TARN_TRY(writer.WriteList(std::move(manifests), head.id)), head, writer, fields);

    const std::string text = boost::json::serialize(json);
    iceberg::TableCommit commit;
    commit.updates.emplace_back(iceberg::AddSnapshot{
        TARN_TRY(iceberg::ParseSnapshots(std::array{std::string_view(text)})).front()});
    commit.updates.emplace_back(append_.move);
    return commit;
  }

 private:
  Result<std::string> Read(const std::string& path) {
    return backend_.files.Read(TARN_TRY(guard_.Admit(path)), catalog::kMaxMetadataFileBytes);
  }

  // What the submitted list has beyond the parent's, all of whose files it must have.
  Result<std::vector<iceberg::ManifestFile>> OwnManifests() {
    std::vector<iceberg::ManifestFile> inherited;
    if (const auto parent_id = append_.snapshot.parent_id) {
      const Snapshot* parent = FindById(table_.snapshots, *parent_id);
      if (parent == nullptr) return Invalid("Its parent has expired");
      inherited = TARN_TRY(planner_.Manifests(guard_, *parent));
    }
    std::map<std::string, int> times_listed;
    for (const iceberg::ManifestFile& listed : inherited) times_listed[listed.path] = 0;
    std::vector<iceberg::ManifestFile> own;
    for (iceberg::ManifestFile& listed :
         TARN_TRY(Read(*append_.snapshot.manifest_list).and_then(iceberg::ReadManifestList))) {
      const auto [times, is_new] = times_listed.try_emplace(listed.path);
      if (++times->second > 1) return Invalid("It lists a manifest twice");
      if (is_new) own.push_back(std::move(listed));
    }
    for (const iceberg::ManifestFile& listed : inherited) {
      if (times_listed[listed.path] == 0 && !IsSpent(listed)) return Invalid("It drops manifests");
    }
    return own;
  }

  Status Count(iceberg::ManifestFile& own) {
    const std::int64_t id = std::to_underlying(append_.snapshot.id);
    if (own.added_snapshot_id != id || own.content != iceberg::ManifestContent::kData ||
        iceberg::SpecId{own.partition_spec_id} != table_.default_spec_id || own.key_metadata) {
      return Invalid("It lists a manifest that is not its own data, in the table's spec");
    }
    const std::string bytes = TARN_TRY(Read(own.path));
    const iceberg::Manifest manifest = TARN_TRY(
        iceberg::ReadManifest(bytes, {.sequence_number = kInherited, .added_snapshot_id = id}));
    for (const iceberg::ManifestEntry& entry : manifest.entries) {
      if (entry.status != iceberg::EntryStatus::kAdded || entry.snapshot_id != id ||
          entry.sequence_number != kInherited || entry.file_sequence_number != kInherited ||
          entry.file.first_row_id || entry.file.content != iceberg::FileContent::kData) {
        return Invalid("It has an entry that is not simply added");
      }
      added_.Count(entry.file);
    }
    own = WithCounts(std::move(own), manifest.entries);
    return {};
  }

  void Describe(const ManifestWriter::List& list, const Snapshot& head,
                const ManifestWriter& writer, boost::json::object& fields) const {
    const auto is_total = [](const auto& item) { return item.first.starts_with("total-"); };
    const Properties before = SummaryOf(head);
    Properties summary = append_.summary;
    std::erase_if(summary, is_total);
    for (const auto& item : Summarize(added_, {}, &before)) {
      if (is_total(item)) summary.insert(item);
    }
    summary.insert_or_assign(std::string(kMergedFrom), *append_.snapshot.manifest_list);

    fields["parent-snapshot-id"] = std::to_underlying(head.id);
    if (table_.format_version > 1) fields["sequence-number"] = writer.sequence_number();
    fields["timestamp-ms"] = ToMillis(std::max(backend_.clock.Now(), head.timestamp));
    fields["summary"] = ToJson(summary);
    fields["manifest-list"] = list.path;
    if (list.rows) {
      fields["first-row-id"] = list.rows->first_row_id;
      fields["added-rows"] = list.rows->added_rows;
    }
  }

  const catalog::Backend& backend_;
  scan::Planner& planner_;
  scan::FileGuard guard_;
  const catalog::Metadata& current_;
  const iceberg::TableMetadata& table_;
  const Append& append_;
  Tally added_;
};

}  // namespace

std::optional<iceberg::TableCommit> AppendMerge::Rebase(const catalog::Entry& base,
                                                        const catalog::Metadata& current,
                                                        const iceberg::TableCommit& commit) {
  const auto& table = std::get<iceberg::TableMetadata>(current);
  const std::optional<Append> append = AsAppend(commit);
  if (!append) return std::nullopt;
  if (const Snapshot* known = FindById(table.snapshots, append->snapshot.id)) {
    // A copy of a commit that was merged succeeds without effect.
    if (FindProperty(SummaryOf(*known), kMergedFrom) != append->snapshot.manifest_list) {
      return std::nullopt;
    }
    return iceberg::TableCommit();
  }
  if (!OnlyLostItsBranch(table, commit, *append) || !HasTheTablesFormat(table, append->snapshot) ||
      !MayGoPast(table, *append)) {
    return std::nullopt;
  }
  // Whatever stands in the way, the conflict is a true answer, and the client can try again.
  Result<iceberg::TableCommit> rebased =
      Rebuilding(backend_, planner_, {backend_, call_, base}, current, *append)
          .Run(list_.emplace(backend_.files, call_.catalog));
  if (!rebased) return std::nullopt;
  kMergedAppends.Add();
  return *std::move(rebased);
}

}  // namespace tarn::snapshots
