#include <algorithm>
#include <chrono>

#include <azure/storage/blobs/blob_sas_builder.hpp>

#include "storage/cloud/azure/azure_client.h"
#include "storage/cloud/azure/failures.h"

namespace tarn::storage {
namespace {

namespace sas = Azure::Storage::Sas;

sas::BlobSasBuilder SasFor(const Grant& grant, Azure::DateTime expires, bool over_tls) {
  const CloudObject& folder = grant.folder;
  sas::BlobSasBuilder builder;
  builder.Protocol = over_tls ? sas::SasProtocol::HttpsOnly : sas::SasProtocol::HttpsAndHttp;
  builder.ExpiresOn = expires;
  builder.BlobContainerName = folder.bucket;
  builder.Resource = sas::BlobSasResource::BlobContainer;
  if (!folder.key.empty()) {
    builder.Resource = sas::BlobSasResource::VirtualDirectory;
    builder.IsVirtualDirectory = true;
    builder.BlobName = folder.key;
    builder.VirtualDirectoryDepth = static_cast<int>(std::ranges::count(folder.key, '/')) + 1;
  }
  builder.SetPermissions(std::string(grant.writable ? "racwdl" : "rl"));
  return builder;
}

}  // namespace

Result<Credential> AzureClient::Mint(const Grant& grant) {
  const CloudObject& folder = grant.folder;
  const Properties& settings = options_.settings;
  const bool is_named = FindProperty(settings, "adls.account-name") == folder.account;
  const auto key = is_named ? FindProperty(settings, "adls.account-key") : std::nullopt;
  if (is_named && !key && settings.contains("adls.sas-token")) {
    return Fail(ErrorCode::kUnsupported, "the catalog has only a SAS, which cannot sign another");
  }
  const auto expires =
      std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()) + grant.lifetime;
  const Azure::DateTime end = std::chrono::system_clock::time_point(expires);
  std::string url;
  std::string token = TARN_TRY(Guarded([&]() -> Result<std::string> {
    const auto service = ServiceOf(folder);
    url = service.GetBlobContainerClient(folder.bucket)
              .GetBlobClient(folder.key + (folder.key.empty() ? "" : "/") + "tarn-absent")
              .GetUrl();
    sas::BlobSasBuilder builder = SasFor(grant, end, url.starts_with("https:"));
    if (key) {
      return builder.GenerateSasToken(
          Azure::Storage::StorageSharedKeyCredential(folder.account, std::string(*key)));
    }
    return builder.GenerateSasToken(service.GetUserDelegationKey(end).Value, folder.account);
  }));

  // Not every account takes a SAS for a directory, and a useless one would displace a client's key.
  const Status tried = Guarded([&]() -> Status {
    Azure::Storage::Blobs::BlobClient(url + token, client_options_).GetProperties();
    return {};
  });
  if (tried || FailedWith(tried, ErrorCode::kNotFound)) {
    return Credential{.token = token.substr(token.starts_with('?') ? 1 : 0), .expires = expires};
  }
  if (!IsRefusal(tried.error().code))
    return Fail(ErrorCode::kIo, "no answer to a trial of the SAS");
  return Fail(
      ErrorCode::kUnsupported,
      "the account refuses a SAS for a directory ({}); it may lack a hierarchical namespace",
      tried.error().message);
}

}  // namespace tarn::storage
