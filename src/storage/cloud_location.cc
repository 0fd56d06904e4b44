#include "storage/cloud_location.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace tarn::storage {
namespace {

constexpr std::size_t kMaxKeyBytes = 1024;
constexpr std::string_view kBucketCharacters = "abcdefghijklmnopqrstuvwxyz0123456789.-_";

std::string_view AuthorityOf(const Location& location) {
  std::string_view uri = location.uri();
  uri.remove_suffix(location.path().size());
  return uri.substr(location.scheme().size() + std::string_view("://").size());
}

bool IsBucketName(std::string_view name) {
  return !name.empty() && name.front() != '.' &&
         name.find_first_not_of(kBucketCharacters) == std::string_view::npos;
}

Result<std::string> BucketOrigin(std::string_view scheme, const Location& location) {
  const std::string_view bucket = AuthorityOf(location);
  // Not repeated, since Hadoop once took keys there.
  if (bucket.contains('@')) return Invalid("A location cannot hold credentials before its bucket");
  if (!IsBucketName(bucket)) {
    return Invalid("Location {}: a bucket's name has only lower-case letters, digits and .-_",
                   location.uri());
  }
  return fmt::format("{}://{}", scheme, bucket);
}

// Reads CONTAINER@ACCOUNT.SERVICE.DOMAIN.
std::optional<CloudObject> ParseAzureAuthority(std::string_view authority) {
  const std::vector<std::string_view> parts = Split(authority, '@');
  if (parts.size() != 2 || !std::ranges::all_of(parts, IsBucketName)) return std::nullopt;
  const std::vector<std::string_view> labels = Split(parts[1], '.');
  if (labels.size() < 3 || (labels[1] != "dfs" && labels[1] != "blob") ||
      std::ranges::contains(labels, std::string_view())) {
    return std::nullopt;
  }
  return CloudObject{
      .bucket = std::string(parts[0]),
      .account = std::string(labels[0]),
      .domain = std::string(parts[1].substr(labels[0].size() + labels[1].size() + 2))};
}

Result<std::string> AzureOrigin(const Location& location) {
  const auto root = ParseAzureAuthority(LowerCaseAscii(AuthorityOf(location)));
  if (!root) {
    return Invalid("Location {} is not like abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH",
                   location.uri());
  }
  // Azure reads a backslash as a slash, and drops the dots at the end of a segment.
  const std::string_view path = location.path();
  if (path.contains('\\') || path.contains("./") || path.ends_with('.')) {
    return Invalid("Location {} has a backslash, or a segment that ends in a dot", location.uri());
  }
  return fmt::format("abfss://{}@{}.dfs.{}", root->bucket, root->account, root->domain);
}

}  // namespace

std::optional<Cloud> CloudOf(const Location& real) {
  const std::string_view scheme = real.scheme();
  if (scheme == "s3") return Cloud::kS3;
  if (scheme == "gcs") return Cloud::kGoogle;
  if (scheme == "abfss") return Cloud::kAzure;
  return std::nullopt;
}

CloudObject ObjectOf(const Location& real) {
  const std::string_view authority = AuthorityOf(real);
  CloudObject object =
      ParseAzureAuthority(authority).value_or(CloudObject{.bucket = std::string(authority)});
  object.key = real.path().substr(1);
  return object;
}

Result<Location> RealCloudLocation(const Location& spelled, bool gs_is_google) {
  const std::string_view scheme = spelled.scheme();
  std::string origin;
  if (scheme == "s3" || scheme == "s3a" || scheme == "s3n") {
    origin = TARN_TRY(BucketOrigin("s3", spelled));
  } else if (scheme == "abfs" || scheme == "abfss" || scheme == "wasb" || scheme == "wasbs") {
    origin = TARN_TRY(AzureOrigin(spelled));
  } else if (gs_is_google && (scheme == "gs" || scheme == "gcs")) {
    origin = TARN_TRY(BucketOrigin("gcs", spelled));
  } else if (scheme == "gcs") {
    return Invalid("Location {} needs a catalog with the storage setting gcs.provider=google",
                   spelled.uri());
  } else {
    return spelled;
  }
  if (spelled.path().size() - 1 > kMaxKeyBytes) {
    return Invalid("Location {} has more than {} bytes after its bucket", spelled.uri(),
                   kMaxKeyBytes);
  }
  return Location::Parse(origin.append(spelled.path()));
}

}  // namespace tarn::storage
