#include "storage/fence.h"

#include <algorithm>
#include <functional>
#include <system_error>
#include <vector>

#include "storage/cloud_location.h"
#include "storage/schemes.h"

namespace tarn::storage {

namespace {

namespace fs = std::filesystem;

Result<Root> Resolve(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  const fs::path resolved = error ? fs::path() : fs::weakly_canonical(absolute, error);
  if (error) return Invalid("Cannot resolve the folder {}: {}", path.native(), error.message());
  Location spelled = TARN_TRY(Location::Parse(absolute.lexically_normal().native()));
  Location real = TARN_TRY(Location::Parse(resolved.native()));
  return Root{.spelled = std::move(spelled), .real = std::move(real)};
}

Result<Root> ResolveAllowed(std::string_view uri, const Root& private_folder, CloudAccess clouds) {
  const Location location =
      TARN_TRY(RealCloudLocation(TARN_TRY(Location::Parse(uri)), clouds.gs_is_google));
  if (BucketOf(location) || CloudOf(location)) return Root{.spelled = location, .real = location};
  if (!location.is_local()) {
    return Fail(ErrorCode::kUnsupported,
                "Cannot use {}: Tarn knows local disk (file:), S3 (s3:), built-in and Google's "
                "buckets (gs:) and Azure (abfss:)",
                location.uri());
  }
  Root root = TARN_TRY(Resolve(location.path()));
  if (private_folder.Contains(root.real)) {
    return Invalid("Cannot use {}: it is in Tarn's private folder", location.uri());
  }
  return root;
}

// Replaces the spelling of the innermost root that `location` is under by that root's real name.
Result<Location> Translate(std::span<const Root> roots, Location location) {
  const auto root = std::ranges::find_if(
      roots, [&](const Root& candidate) { return candidate.spelled.Contains(location); });
  if (root == roots.end() || root->spelled == root->real) return location;
  const std::string_view rest = location.path().substr(root->spelled.path().size());
  return Location::Parse(fmt::format("{}{}", root->real.uri(), rest));
}

}  // namespace

struct Fence::Rules {
  std::vector<Root> roots;  // Each before those whose spelling encloses its own.
  Root private_folder;
  OpensBucket opens_bucket;
  CloudAccess clouds;
};

Result<Fence> Fence::Make(std::span<const std::string> allowed_uris, const fs::path& private_dir,
                          OpensBucket opens_bucket, CloudAccess clouds) {
  Root private_folder = TARN_TRY(Resolve(private_dir));
  std::vector<Root> roots;
  for (const std::string& uri : allowed_uris) {
    Root root = TARN_TRY(ResolveAllowed(uri, private_folder, clouds));
    roots.push_back(std::move(root));
  }
  std::ranges::sort(roots, std::greater(), &Root::spelled);
  return Fence(std::make_shared<const Rules>(std::move(roots), std::move(private_folder),
                                             std::move(opens_bucket), clouds));
}

std::span<const Root> Fence::roots() const { return rules_->roots; }

Result<Location> Fence::Admit(std::string_view uri) const {
  Location spelled =
      TARN_TRY(RealCloudLocation(TARN_TRY(Location::Parse(uri)), rules_->clouds.gs_is_google));
  const std::optional<std::string> bucket = BucketOf(spelled);
  if (bucket || CloudOf(spelled)) {
    // To a bucket's clients these are two names, so they would not find what Tarn wrote.
    const std::string_view name = uri.substr(uri.find("//") + 2);
    if (name.substr(0, name.find_last_not_of('/')).contains("//")) {
      return Invalid("Location {} has a doubled slash", uri);
    }
  }
  if (bucket && rules_->opens_bucket && rules_->opens_bucket(*bucket)) return spelled;
  Location real = TARN_TRY(Translate(rules_->roots, std::move(spelled)));
  if (std::ranges::none_of(rules_->roots,
                           [&](const Root& root) { return root.real.Contains(real); })) {
    if (bucket) {
      return Fail(ErrorCode::kForbidden,
                  "Location {} is not in one of the project's buckets; `gcloud storage buckets "
                  "create gs://{}` makes that one",
                  uri, *bucket);
    }
    return Fail(ErrorCode::kForbidden,
                "Location {} is outside the warehouse and the allowed locations; the server's "
                "--allow-location permits more",
                uri);
  }
  if (rules_->private_folder.Contains(real)) {
    return Fail(ErrorCode::kForbidden, "Location {} is in Tarn's private folder", uri);
  }
  return std::move(real).For(rules_->clouds.tenant);
}

}  // namespace tarn::storage
