#include <algorithm>
#include <filesystem>
#include <map>

#include "base/deflate.h"
#include "base/json/parse.h"
#include "base/text.h"
#include "fixtures.h"
#include "support/files.h"

namespace tarn::iceberg {
namespace {

namespace fs = std::filesystem;

const std::map<std::string, std::string>& Refusals() {
  static const std::map<std::string, std::string> refusals = {
      {"TableMetadataUnsupportedVersion.json", "Unsupported format version"},
      {"TableMetadataV1MissingSchemaType.json", "its type must be"},
      {"TableMetadataV2CurrentSchemaNotFound.json", "Cannot find schema with current-schema-id=2"},
      {"TableMetadataV2MissingLastPartitionId.json", "last-partition-id must exist in format v2"},
      {"TableMetadataV2MissingPartitionSpecs.json", "partition-specs must exist in format v2"},
      {"TableMetadataV2MissingSchemas.json", "schemas must exist in format v2"},
      {"TableMetadataV2MissingSortOrder.json", "sort-orders must exist in format v2"},
      {"ViewMetadataInvalidCurrentSchema.json", "Cannot find current schema with id 1234"},
      {"ViewMetadataInvalidCurrentVersion.json", "Cannot find current version 1234"},
      {"ViewMetadataMissingCurrentVersion.json", "Missing required field: current-version-id"},
      {"ViewMetadataMissingLocation.json", "Missing required field: location"},
  };
  return refusals;
}

// Whether `written` says all that `original` does. It may add what the original left to defaults,
// and leave out empty fields.
bool Covers(const boost::json::value& written, const boost::json::value& original) {
  if (written.is_array() && original.is_array()) {
    return std::ranges::equal(written.get_array(), original.get_array(), Covers);
  }
  if (!written.is_object() || !original.is_object()) return written == original;
  return std::ranges::all_of(original.get_object(), [&](const auto& field) {
    const boost::json::value& value = field.value();
    const boost::json::value* found = written.get_object().if_contains(field.key());
    if (found == nullptr) return value.is_null() || value == boost::json::array();
    if (field.key().ends_with("-default") && value.is_string()) {  // Hex may change case.
      return EqualsIgnoringAsciiCase(found->as_string(), value.get_string());
    }
    return Covers(*found, value);
  });
}

void ExpectRoundTripOrRefusal(const fs::path& path) {
  SCOPED_TRACE(path.string());
  std::string text = ReadFile(path);
  if (IsGzip(text)) text = Must(Gunzip(text, 64 * kMiB));
  const auto rewrite = [&](std::string_view json) {
    return path.filename().string().contains("View")
               ? ParseViewMetadata(json).transform(SerializeViewMetadata)
               : ParseTableMetadata(json).transform(SerializeTableMetadata);
  };
  const Result<std::string> written = rewrite(text);
  if (const auto refusal = Refusals().find(path.filename()); refusal != Refusals().end()) {
    EXPECT_THAT(written, IsInvalid(refusal->second));
    return;
  }
  ASSERT_THAT(written, IsOk());
  EXPECT_EQ(rewrite(*written).value_or(""), *written);
  EXPECT_TRUE(Covers(Must(ParseJson(*written)), Must(ParseJson(text))));
}

void CheckFiles(std::string_view folder, std::string_view name_part) {
  const auto data = ReferenceData();
  if (!data) GTEST_SKIP() << "No reference data";
  int count = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(*data / folder)) {
    if (!entry.path().filename().string().contains(name_part)) continue;
    ExpectRoundTripOrRefusal(entry.path());
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST(ReferenceFiles, JavasTestFiles) { CheckFiles("metadata", ".json"); }

TEST(ReferenceFiles, WholeTables) { CheckFiles("tables", ".metadata.json"); }

}  // namespace
}  // namespace tarn::iceberg
