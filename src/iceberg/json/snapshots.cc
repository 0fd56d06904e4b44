#include "iceberg/json/snapshots.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include <simdjson.h>

#include "iceberg/json/portable.h"

namespace tarn::iceberg {
namespace {

namespace dom = simdjson::dom;

// Parses one object at a time; each lasts until the next.
class ObjectParser {
 public:
  Result<dom::object> Parse(std::string_view json) {
    // Shorter text cannot break Jackson's limits.
    if (json.size() > kMaxKeyBytes) TARN_TRY(ParsePortable(json));
    simdjson::error_code error = simdjson::SUCCESS;
    if (json.size() > parser_.capacity()) error = parser_.allocate(json.size(), kMaxOpaqueDepth);
    dom::object object;
    if (error == simdjson::SUCCESS) error = parser_.parse(json.data(), json.size()).get(object);
    if (error != simdjson::SUCCESS) return Malformed(error);
    return object;
  }

  // Only for text that Parse took: dropping spaces can make invalid JSON valid.
  Result<std::string> Minify(std::string_view json) {
    scratch_.resize(json.size() + simdjson::SIMDJSON_PADDING);
    std::size_t size = 0;
    const simdjson::error_code error =
        simdjson::minify(json.data(), json.size(), scratch_.data(), size);
    if (error != simdjson::SUCCESS) return Malformed(error);
    return scratch_.substr(0, size);
  }

 private:
  static std::unexpected<Error> Malformed(simdjson::error_code error) {
    return Invalid("Malformed JSON in a snapshot or its log entry: {}",
                   simdjson::error_message(error));
  }

  dom::parser parser_;
  std::string scratch_;
};

// Of fields with one key the last counts, as it does for Java.
std::optional<dom::element> Find(dom::object object, std::string_view key) {
  std::optional<dom::element> found;
  for (auto field = object.begin(); field != object.end(); ++field) {
    if (field.key_equals(key)) found = field.value();
  }
  return found;
}

template <class T>
Result<T> As(dom::element element, std::string_view key) {
  T value{};
  if (element.get(value) != simdjson::SUCCESS) {
    return Invalid("A snapshot or its log entry has an invalid {}", key);
  }
  return value;
}

template <class T>
Result<T> Required(dom::object object, std::string_view key) {
  const auto found = Find(object, key);
  if (!found) return Invalid("A snapshot or its log entry is missing required field: {}", key);
  return As<T>(*found, key);
}

// Java takes null for absent in some fields, and refuses it in others.
enum class Null : std::uint8_t { kRefused, kAbsent };

template <class T>
Result<std::optional<T>> Optional(dom::object object, std::string_view key, Null null) {
  const auto found = Find(object, key);
  if (!found || (null == Null::kAbsent && found->is_null())) return std::nullopt;
  return As<T>(*found, key);
}

Status CheckSummary(dom::object json) {
  const auto summary = TARN_TRY(Optional<dom::object>(json, "summary", Null::kRefused));
  if (!summary) return {};
  for (const dom::key_value_pair field : *summary) {
    if (!field.value.is_string()) return Invalid("summary.{} must be a string", field.key);
  }
  return {};
}

Status ReadManifests(dom::object json, Snapshot& snapshot) {
  snapshot.manifest_list =
      TARN_TRY(Optional<std::string_view>(json, "manifest-list", Null::kRefused));
  if (snapshot.manifest_list) return {};
  const auto manifests = TARN_TRY(Optional<dom::array>(json, "manifests", Null::kRefused));
  if (!manifests) return Invalid("Snapshot {} has no manifest-list", snapshot.id);
  for (const dom::element item : *manifests) {
    const auto path = TARN_TRY(As<std::string_view>(item, "manifests"));
    snapshot.manifests.emplace_back(path);
  }
  return {};
}

Result<std::optional<SchemaId>> ReadSchemaId(dom::object json) {
  const auto id = TARN_TRY(Optional<std::int64_t>(json, "schema-id", Null::kAbsent));
  if (!id) return std::nullopt;
  if (!std::in_range<std::int32_t>(*id)) return Invalid("schema-id must be a 32-bit integer");
  return static_cast<SchemaId>(*id);
}

Result<std::optional<RowRange>> ReadRows(dom::object json) {
  const auto first = TARN_TRY(Optional<std::int64_t>(json, "first-row-id", Null::kAbsent));
  const auto added = TARN_TRY(Optional<std::int64_t>(json, "added-rows", Null::kAbsent));
  if (first.value_or(0) < 0 || added.value_or(0) < 0) {
    return Invalid("first-row-id and added-rows cannot be negative");
  }
  if (!first) return std::nullopt;
  if (!added) return Invalid("added-rows is required when first-row-id is set");
  return RowRange{.first_row_id = *first, .added_rows = *added};
}

Result<Snapshot> ReadSnapshot(dom::object json) {
  Snapshot snapshot;
  snapshot.id = SnapshotId{TARN_TRY(Required<std::int64_t>(json, "snapshot-id"))};
  const auto parent = TARN_TRY(Optional<std::int64_t>(json, "parent-snapshot-id", Null::kRefused));
  if (parent) snapshot.parent_id = SnapshotId{*parent};
  const auto number = TARN_TRY(Optional<std::int64_t>(json, "sequence-number", Null::kRefused));
  snapshot.sequence_number = number.value_or(0);
  snapshot.timestamp = TARN_TRY(Required<std::int64_t>(json, "timestamp-ms").transform(FromMillis));
  snapshot.schema_id = TARN_TRY(ReadSchemaId(json));
  snapshot.rows = TARN_TRY(ReadRows(json));
  TARN_TRY(ReadManifests(json, snapshot));
  TARN_TRY(CheckSummary(json));
  TARN_TRY(Optional<std::string_view>(json, "key-id", Null::kAbsent));
  return snapshot;
}

}  // namespace

Result<std::vector<std::shared_ptr<const Snapshot>>> ParseSnapshots(
    std::span<const std::string_view> items) {
  ObjectParser parser;
  std::vector<std::shared_ptr<const Snapshot>> snapshots;
  snapshots.reserve(items.size());
  for (const std::string_view item : items) {
    Snapshot snapshot = TARN_TRY(parser.Parse(item).and_then(ReadSnapshot));
    snapshot.serialized = TARN_TRY(parser.Minify(item));
    snapshots.push_back(std::make_shared<const Snapshot>(std::move(snapshot)));
  }
  return snapshots;
}

Result<std::vector<SnapshotLogEntry>> ParseSnapshotLog(std::span<const std::string_view> items) {
  ObjectParser parser;
  std::vector<SnapshotLogEntry> log;
  log.reserve(items.size());
  for (const std::string_view item : items) {
    const dom::object json = TARN_TRY(parser.Parse(item));
    const auto millis = TARN_TRY(Required<std::int64_t>(json, "timestamp-ms"));
    const auto id = TARN_TRY(Required<std::int64_t>(json, "snapshot-id"));
    log.push_back({.timestamp = FromMillis(millis), .snapshot_id = SnapshotId{id}});
  }
  return log;
}

}  // namespace tarn::iceberg
