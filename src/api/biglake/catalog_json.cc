#include "api/biglake/catalog_json.h"

#include "api/door/google.h"
#include "base/text.h"

namespace tarn::api::biglake {
namespace {

constexpr std::string_view kBucketType = "CATALOG_TYPE_GCS_BUCKET";
constexpr std::string_view kBigLakeType = "CATALOG_TYPE_BIGLAKE";
constexpr std::string_view kEndUserMode = "CREDENTIAL_MODE_END_USER";
constexpr std::string_view kVendedMode = "CREDENTIAL_MODE_VENDED_CREDENTIALS";

Result<bool> ReadVends(JsonObject fields) {
  const std::string mode = TARN_TRY(fields.Or("credential-mode", std::string(kEndUserMode)));
  if (mode == kVendedMode) return true;
  if (mode == kEndUserMode || mode == "CREDENTIAL_MODE_UNSPECIFIED") return false;
  return Invalid("credential-mode must be {} or {}, not {}", kEndUserMode, kVendedMode,
                 Printable(mode));
}

}  // namespace

boost::json::object WriteCatalog(const catalog::CatalogPtr& catalog) {
  const bool of_bucket = catalog->kind == store::CatalogKind::kWholeBucket;
  std::string_view location = catalog->warehouse;
  if (location.ends_with('/')) location.remove_suffix(1);  // That of a whole bucket.
  boost::json::object fields{{"name", catalog->ResourceName()},
                             {"catalog-type", of_bucket ? kBucketType : kBigLakeType},
                             {"credential-mode", catalog->Vends() ? kVendedMode : kEndUserMode},
                             {"default-location", location},
                             {"create-time", FormatTimestamp(catalog->created)}};
  if (!catalog->description.empty()) fields["description"] = catalog->description;
  return fields;
}

Result<catalog::BucketCatalogSettings> ReadCatalog(JsonObject fields) {
  const std::string type = TARN_TRY(fields.Required<std::string>("catalog-type"));
  if (type != kBucketType && type != kBigLakeType) {
    return Fail(ErrorCode::kUnsupported, "Tarn does not support the catalog-type {}: use {} or {}",
                Printable(type), kBucketType, kBigLakeType);
  }
  TARN_TRY(AcceptOnly(fields, {"name", "catalog-type", "credential-mode", "default-location",
                               "description", "create-time"}));
  catalog::BucketCatalogSettings settings;
  settings.vends = TARN_TRY(ReadVends(fields));
  settings.description = TARN_TRY(fields.Or<std::string>("description"));
  // A bucket's catalog has this field only as output.
  if (type == kBigLakeType) {
    settings.warehouse = TARN_TRY(fields.Required<std::string>("default-location"));
  }
  return settings;
}

}  // namespace tarn::api::biglake
