#include "storage/cloud/check.h"

#include <cerrno>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include <unistd.h>

#include "base/uuid.h"
#include "storage/cloud/connection.h"

namespace tarn::storage {
namespace {

// What to fix, after each kind of failure.
struct Advice {
  std::string_view credentials;
  std::string_view rights;
  std::string_view address;
};

Advice AdviceFor(Cloud cloud) {
  switch (cloud) {
    case Cloud::kS3:
      return {
          "Check the storage settings s3.access-key-id and s3.secret-access-key, or the "
          "server's own AWS credentials",
          "Allow s3:GetObject, s3:PutObject and s3:DeleteObject there, and s3:ListBucket on "
          "the bucket",
          "Check that the bucket exists, and the storage settings s3.endpoint, client.region "
          "and s3.path-style-access"};
    case Cloud::kGoogle:
      return {
          "Check the storage setting gcs.credentials-json, or the server's application "
          "default credentials",
          "Grant roles/storage.objectUser on the bucket",
          "Check that the bucket exists, and the storage settings gcs.service.host and "
          "gcs.credentials-json or the server's application default credentials"};
    case Cloud::kAzure:
      return {
          "Check the storage setting adls.account-key, adls.sas-token or adls.client-secret, "
          "or the server's own Azure identity",
          "Check the key, or grant Storage Blob Data Contributor on the container",
          "Check that the account and the container exist, and the storage setting "
          "adls.endpoint"};
  }
  std::unreachable();
}

Error Advised(Cloud cloud, const Error& error) {
  using enum ErrorCode;
  const Advice advice = AdviceFor(cloud);
  std::string_view fix = advice.address;
  if (error.code == kUnauthenticated) fix = advice.credentials;
  if (error.code == kForbidden) fix = advice.rights;
  if (error.code == kUnsupported) fix = "Use a store that has conditional writes";
  std::string_view cause = error.message;
  if (cause.ends_with('.')) cause.remove_suffix(1);
  return {IsRefusal(error.code) ? kInvalidArgument : kIo, fmt::format("{}. {}", cause, fix)};
}

Status TryProbeFile(CloudConnection& cloud, const Location& file, const std::string& written) {
  const Status replaced = cloud.Create(file, "replaced");
  if (replaced) {
    return Fail(ErrorCode::kUnsupported, "The store let a create-only write replace {}",
                file.uri());
  }
  if (!FailedWith(replaced, ErrorCode::kAlreadyExists)) return replaced;
  return cloud.Download(file, [&](const ObjectPiece& piece) -> Status {
    if (piece.bytes == written) return {};
    return Invalid("{} does not hold what was written to it", file.uri());
  });
}

Status ProbeCloud(CloudConnection& cloud, const Location& warehouse) {
  const std::string id = NewUuid();
  const Location file =
      TARN_TRY(Location::Parse(fmt::format("{}/tarn-check-{}", warehouse.uri(), id)));
  const Status created = cloud.Create(file, id);
  // Azure's SDK cannot read a refusal that arrives together with `100 Continue`. A look gets none.
  if (FailedWith(created, ErrorCode::kIo) && CloudOf(file) == Cloud::kAzure) {
    const Result<bool> look = cloud.Exists(file);
    if (!look && IsRefusal(look.error().code)) return std::unexpected(look.error());
  }
  TARN_TRY(created);
  const Status tried = TryProbeFile(cloud, file, id);
  const Status removed = cloud.Remove(file);
  TARN_TRY(tried);
  TARN_TRY(removed);
  // Without the right to list, S3 answers 403 for a missing object.
  if (TARN_TRY(cloud.Exists(file))) return Invalid("{} outlived its removal", file.uri());
  return {};
}

Status CheckLocalFolder(const Location& warehouse) {
  std::filesystem::path folder = warehouse.path();
  std::error_code error;
  while (!std::filesystem::exists(folder, error) && folder.has_relative_path()) {
    folder = folder.parent_path();
  }
  if (!std::filesystem::is_directory(folder, error)) {
    return Invalid("Cannot use {}: {} is not a folder", warehouse.uri(), folder.native());
  }
  if (access(folder.c_str(), W_OK | X_OK) == 0) return {};
  return Invalid("Cannot use {}: {}. Let the server's user write to {}", warehouse.uri(),
                 std::generic_category().message(errno), folder.native());
}

}  // namespace

Status CheckWarehouse(const CloudModules& modules, const Properties& settings,
                      const Location& warehouse) {
  if (warehouse.is_local()) return CheckLocalFolder(warehouse);
  const std::optional<Cloud> cloud = CloudOf(warehouse);
  if (!cloud) return {};
  return CloudConnection::Open(modules, *cloud, settings)
      .and_then([&](const auto& connection) { return ProbeCloud(*connection, warehouse); })
      .transform_error([&](const Error& error) { return Advised(*cloud, error); });
}

}  // namespace tarn::storage
