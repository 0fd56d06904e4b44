#include "iceberg/json/attachments.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "iceberg/json/reading.h"

namespace tarn::iceberg {
namespace {

Status CheckProperties(JsonObject json) {
  TARN_TRY(RefuseNulls(json, {"properties"}));
  TARN_TRY(json.Or<Properties>("properties"));
  return {};
}

Status CheckBlob(const boost::json::value& item) {
  const JsonObject json = TARN_TRY(FromJson<JsonObject>(item, "Each item of blob-metadata"));
  TARN_TRY(json.Required<std::string>("type"));
  std::ignore = TARN_TRY(json.Required<std::int64_t>("snapshot-id"));
  std::ignore = TARN_TRY(json.Required<std::int64_t>("sequence-number"));
  TARN_TRY(json.Required<std::vector<std::int32_t>>("fields"));
  return CheckProperties(json);
}

// Padding may be left out, but if present must be complete.
bool IsBase64(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_last_not_of('=') + 1);
  const std::size_t padding = text.size() - digits.size();
  const auto is_digit = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '+' || byte == '/';
  };
  return std::ranges::all_of(digits, is_digit) && digits.size() % 4 != 1 &&
         (padding == 0 || (padding <= 2 && text.size() % 4 == 0));
}

}  // namespace

Result<StatisticsFile> ReadStatistics(JsonObject json) {
  std::ignore = TARN_TRY(json.Required<std::int64_t>("file-footer-size-in-bytes"));
  const JsonArray blobs = TARN_TRY(json.Required<JsonArray>("blob-metadata"));
  for (const boost::json::value& blob : blobs) TARN_TRY(CheckBlob(blob));
  return ReadPartitionStatistics(json);  // Whose fields table statistics have too.
}

Result<StatisticsFile> ReadPartitionStatistics(JsonObject json) {
  StatisticsFile file;
  file.snapshot_id = TARN_TRY(ReadId<SnapshotId>(json, "snapshot-id"));
  file.path = TARN_TRY(json.Required<std::string>("statistics-path"));
  std::ignore = TARN_TRY(json.Required<std::int64_t>("file-size-in-bytes"));
  file.serialized = TARN_TRY(ReadOpaque(json.raw()).transform(Share));
  return file;
}

Result<EncryptionKey> ReadEncryptionKey(JsonObject json) {
  EncryptionKey key;
  key.id = TARN_TRY(json.Required<std::string>("key-id"));
  const std::string metadata = TARN_TRY(json.Required<std::string>("encrypted-key-metadata"));
  if (!IsBase64(metadata)) return Invalid("The metadata of key {} is not Base64", key.id);
  TARN_TRY(json.Optional<std::string>("encrypted-by-id"));
  TARN_TRY(CheckProperties(json));
  key.serialized = TARN_TRY(ReadOpaque(json.raw()).transform(Share));
  return key;
}

}  // namespace tarn::iceberg
