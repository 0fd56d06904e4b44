#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "iceberg/json/metadata.h"
#include "iceberg/table_commit.h"
#include "iceberg/view_commit.h"
#include "support/matchers.h"

// Tests state their input as the JSON that a client would send.
namespace tarn::iceberg {

constexpr Timestamp kNow = FromMillis(1'800'000'000'000);
constexpr const char* kUuid = "9c12d441-03fe-4693-9a96-a0705ddf69c1";
constexpr const char* kLocation = "file:///warehouse/orders";

// Columns 1 to 3.
constexpr std::string_view kColumns = R"({"id":1,"name":"id","type":"long","required":true},
    {"id":2,"name":"at","type":"timestamptz","required":false},
    {"id":3,"name":"note","type":"string","required":false})";

inline auto IsInvalid(const std::string& text) {
  return FailsWith(ErrorCode::kInvalidArgument, text);
}
inline auto IsConflict(const std::string& text) {
  return FailsWith(ErrorCode::kCommitConflict, text);
}

// Equal for texts of the same value, whatever their spacing and their order of keys.
bool SameJson(std::string_view a, std::string_view b);

// `text`, which must contain `from`, with the first of them replaced.
std::string Replaced(std::string text, std::string_view from, std::string_view to);

// `fields` is the inside of the list; `more` is further members, each after a comma.
std::string SchemaJson(std::string_view fields, std::string_view more = "");
std::string Column(int id, std::string_view name, std::string_view type,
                   std::string_view more = "");

Result<TableMetadata> Create(std::string_view schema, std::string_view more = "",
                             int format_version = 2);

// A new table of kColumns.
TableMetadata Orders(int format_version = 2);

// `updates` and `requirements` are the insides of the lists.
Result<TableCommit> CommitOf(std::string_view updates, std::string_view requirements = "");
Result<std::optional<TableMetadata>> Try(const TableMetadata& base, std::string_view updates,
                                         Timestamp now = kNow);

// The commit must succeed and change the table, and the result must survive Reloaded.
TableMetadata After(const TableMetadata& base, std::string_view updates, Timestamp now = kNow);

// Written out and read back, which must give the same text again.
TableMetadata Reloaded(const TableMetadata& table);

struct TestSnapshot {
  std::int64_t id = 1;
  std::int64_t sequence_number = id;
  std::optional<std::int64_t> parent = id > 1 ? std::optional(id - 1) : std::nullopt;
  Timestamp timestamp = kNow;
  std::string more;
};

std::string AddSnapshotJson(const TestSnapshot& snapshot);
std::string SetRefJson(std::string_view name, std::int64_t id, std::string_view type = "branch",
                       std::string_view more = "");
std::string AppendJson(const TestSnapshot& snapshot, std::string_view branch = "main");

// Adds the schema and makes it current.
std::string EvolveJson(std::string_view fields);

}  // namespace tarn::iceberg
