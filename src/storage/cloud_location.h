#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/location.h"
#include "base/result.h"

// Each file in a cloud has one real location, however clients spell it:
//
//   s3://BUCKET/KEY                           for s3:, s3a: and s3n:
//   gcs://BUCKET/KEY                          for gs: and gcs:, where those mean Google's buckets
//   abfss://CONTAINER@ACCOUNT.dfs.DOMAIN/KEY  for abfs:, abfss:, wasb: and wasbs:
//
// So a real gs: location is always in a built-in bucket.
namespace tarn::storage {

enum class Cloud : std::uint8_t { kS3, kGoogle, kAzure };

struct CloudObject {
  std::string bucket;   // In Azure, the container.
  std::string key;      // Not escaped, and without a leading slash. Empty for the bucket's root.
  std::string account;  // Only in Azure,
  std::string domain;   // as is this, such as core.windows.net.
};

// Empty unless `real` is a real location in a cloud.
std::optional<Cloud> CloudOf(const Location& real);

// `real` must be in a cloud.
CloudObject ObjectOf(const Location& real);

// A location that is in no cloud comes back as it is. Fails with kInvalidArgument on a name that
// the cloud would refuse, or would take for another.
Result<Location> RealCloudLocation(const Location& spelled, bool gs_is_google);

}  // namespace tarn::storage
