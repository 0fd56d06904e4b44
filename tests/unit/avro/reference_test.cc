#include <cstdint>
#include <map>
#include <set>

#include "base/json/object.h"
#include "base/json/parse.h"
#include "iceberg/avro/manifest.h"
#include "support/files.h"
#include "support/matchers.h"

namespace tarn::iceberg {
namespace {

namespace fs = std::filesystem;
using testing::UnorderedElementsAre;

// Tables that other implementations wrote.
class ReferenceTables : public testing::Test {
 protected:
  void SetUp() override {
    const auto data = ReferenceData();
    if (!data) GTEST_SKIP() << "No reference data";
    root_ = *data / "tables";
  }

  // Relative to the root, as the paths inside the tables are.
  std::vector<std::string> Files(std::string_view part, std::string_view suffix) const {
    std::vector<std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(root_)) {
      const std::string name = entry.path().lexically_relative(root_);
      if (name.contains(part) && name.ends_with(suffix)) files.push_back(name);
    }
    return files;
  }

  bool Has(const std::string& path) const { return fs::exists(root_ / path); }
  std::string Read(const std::string& path) const { return ReadFile(root_ / path); }

  std::vector<DataFile> FilesOfTable(std::string_view table) const {
    std::vector<DataFile> files;
    for (const std::string& path : Files(table, ".avro")) {
      if (path.contains("/snap-")) continue;
      for (auto& entry : Must(ReadManifest(Read(path), {})).entries) files.push_back(entry.file);
    }
    return files;
  }

  // Empty if one of the snapshot's files is not in the reference data.
  std::optional<std::vector<ManifestFile>> ManifestsOf(JsonObject snapshot) const {
    std::vector<ManifestFile> manifests;
    for (const auto& path : Must(snapshot.Or<std::vector<std::string>>("manifests"))) {
      manifests.push_back({.path = path});
    }
    if (const auto list = Must(snapshot.Optional<std::string>("manifest-list"))) {
      if (!Has(*list)) return std::nullopt;
      manifests = Must(ReadManifestList(Read(*list)));
    }
    return manifests;
  }

  void ExpectTotals(const std::vector<ManifestFile>& manifests, const Properties& summary) const {
    std::map<std::string, std::int64_t> totals = {
        {"total-records", 0}, {"total-data-files", 0}, {"total-delete-files", 0}};
    for (const ManifestFile& listed : manifests) {
      for (const ManifestEntry& entry : Must(ReadManifest(Read(listed.path), listed)).entries) {
        if (entry.status == EntryStatus::kDeleted) continue;
        const bool is_data = entry.file.content == FileContent::kData;
        ++totals[is_data ? "total-data-files" : "total-delete-files"];
        if (is_data) totals["total-records"] += entry.file.record_count;
      }
    }
    for (const auto& [key, total] : totals) {
      EXPECT_EQ(FindProperty(summary, key), std::to_string(total)) << key;
    }
  }

 private:
  fs::path root_;
};

TEST_F(ReferenceTables, EveryFileIsReadAndListsAgreeWithTheirManifests) {
  std::set<std::string> read;
  for (const std::string& list : Files("/snap-", ".avro")) {
    read.insert(list);
    for (const ManifestFile& listed : Must(ReadManifestList(Read(list)))) {
      read.insert(listed.path);
      const Manifest manifest = Must(ReadManifest(Read(listed.path), listed));
      EXPECT_TRUE(WithCounts(listed, manifest.entries) == listed) << listed.path;
    }
  }
  EXPECT_FALSE(read.empty());
  for (const std::string& path : Files("", ".avro")) {
    if (read.contains(path)) continue;
    EXPECT_FALSE(Must(ReadManifest(Read(path), {})).entries.empty()) << path;
  }
}

TEST_F(ReferenceTables, LiveFilesAddUpToEachSnapshotsSummary) {
  int checked = 0;
  for (const std::string& path : Files("", ".metadata.json")) {
    SCOPED_TRACE(path);
    const boost::json::value metadata = Must(ParseJson(Read(path)));
    for (const auto& json : Must(JsonObject(metadata.as_object()).Or<JsonArray>("snapshots"))) {
      const JsonObject snapshot(json.as_object());
      const auto manifests = ManifestsOf(snapshot);
      if (!manifests) continue;
      ExpectTotals(*manifests, Must(snapshot.Required<Properties>("summary")));
      ++checked;
    }
  }
  EXPECT_GT(checked, 50);
}

TEST_F(ReferenceTables, PartitionValuesKeepTheirTypes) {
  const auto values = [&](std::string_view table) {
    std::vector<PartitionValue> found;
    for (const DataFile& file : FilesOfTable(table)) found.push_back(file.partition.at(0).value);
    return found;
  };
  using V = PartitionValue;
  EXPECT_THAT(values("partition_bool"), UnorderedElementsAre(V(true), V(false)));
  EXPECT_THAT(values("partition_bigint"), UnorderedElementsAre(V(INT64_MIN), V(INT64_MAX)));
  EXPECT_THAT(values("partition_double"), UnorderedElementsAre(V(3.1415927F), V(2.7182817F)));
}

TEST_F(ReferenceTables, DeleteFilesSayWhatTheyApplyTo) {
  int vectors = 0;
  int equality_deletes = 0;
  for (const DataFile& file : FilesOfTable("")) {
    EXPECT_EQ(file.equality_ids.empty(), file.content != FileContent::kEqualityDeletes);
    equality_deletes += file.equality_ids.empty() ? 0 : 1;
    if (!file.content_offset) continue;
    ++vectors;
    EXPECT_TRUE(Has(file.referenced_data_file.value_or("none")));
    EXPECT_GT(file.content_size_in_bytes, 0);
  }
  EXPECT_EQ(vectors, 1);
  EXPECT_GT(equality_deletes, 0);
}

}  // namespace
}  // namespace tarn::iceberg
