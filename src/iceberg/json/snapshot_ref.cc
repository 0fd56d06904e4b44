#include "iceberg/json/snapshot_ref.h"

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "iceberg/json/reading.h"

namespace tarn::iceberg {
namespace {

using std::chrono::milliseconds;

Result<std::optional<milliseconds>> ReadAge(JsonObject json, std::string_view key) {
  const auto millis = TARN_TRY(json.Optional<std::int64_t>(key));
  return std::optional<milliseconds>(millis);
}

void WriteAge(JsonWriter& out, std::string_view key, std::optional<milliseconds> age) {
  if (age) out.Member(key, age->count());
}

}  // namespace

Result<SnapshotRef> ReadRef(JsonObject json) {
  const std::array kinds = {ToString(SnapshotRef::Kind::kBranch),
                            ToString(SnapshotRef::Kind::kTag)};
  SnapshotRef ref;
  ref.snapshot_id = TARN_TRY(ReadId<SnapshotId>(json, "snapshot-id"));
  ref.kind = TARN_TRY(ReadEnum<SnapshotRef::Kind>(json, "type", kinds));
  SnapshotRef::Retention& retention = ref.retention;
  retention.min_snapshots_to_keep = TARN_TRY(json.Optional<std::int32_t>("min-snapshots-to-keep"));
  retention.max_snapshot_age = TARN_TRY(ReadAge(json, "max-snapshot-age-ms"));
  retention.max_ref_age = TARN_TRY(ReadAge(json, "max-ref-age-ms"));
  return ref;
}

Result<SnapshotRefs> ReadRefs(JsonObject json) {
  SnapshotRefs refs;
  for (const auto& [name, value] : json.raw()) {
    const JsonObject fields = TARN_TRY(FromJson<JsonObject>(value, "Each ref"));
    SnapshotRef ref = TARN_TRY(ReadRef(fields));
    ref.unknown = TARN_TRY(ReadUnknown(fields, {"snapshot-id", "type", "min-snapshots-to-keep",
                                                "max-snapshot-age-ms", "max-ref-age-ms"}));
    refs.emplace(name, std::move(ref));
  }
  return refs;
}

void Write(JsonWriter& out, const SnapshotRef& ref) {
  out.BeginObject();
  out.Member("snapshot-id", ref.snapshot_id);
  out.Member("type", ToString(ref.kind));
  out.Member("min-snapshots-to-keep", ref.retention.min_snapshots_to_keep);
  WriteAge(out, "max-snapshot-age-ms", ref.retention.max_snapshot_age);
  WriteAge(out, "max-ref-age-ms", ref.retention.max_ref_age);
  out.EndObject(ref.unknown);
}

void Write(JsonWriter& out, const SnapshotRefs& refs) {
  out.BeginObject();
  for (const auto& [name, ref] : refs) out.Member(name, ref);
  out.EndObject();
}

}  // namespace tarn::iceberg
