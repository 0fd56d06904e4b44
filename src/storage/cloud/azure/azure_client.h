#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include <azure/core/credentials/credentials.hpp>
#include <azure/storage/blobs/blob_service_client.hpp>
#include <azure/storage/blobs/block_blob_client.hpp>

#include "storage/cloud/client.h"

namespace tarn::storage {

// Azure Storage, through the Blob API, which accounts with a hierarchical namespace have too.
class AzureClient final : public CloudClient {
 public:
  // Throws what the SDK does.
  explicit AzureClient(const ClientOptions& options);

  Result<ObjectPiece> Get(const CloudObject& object, std::uint64_t offset,
                          std::size_t length) override;
  Result<std::string> WriteIdOf(const CloudObject& object) override;
  Status Put(const CloudObject& object, const std::string& write_id,
             std::string_view bytes) override;
  Status PutParts(const CloudObject& object, const std::string& write_id,
                  const Pieces& next) override;
  Status Delete(const CloudObject& object) override;
  Result<FolderListing> List(const CloudObject& folder) override;

  Result<Credential> Mint(const Grant& grant) override;

 private:
  // The settings' endpoint, key and token are for the account that they name. Any other account is
  // reached at its own address, with the identity.
  Azure::Storage::Blobs::BlobServiceClient ServiceOf(const CloudObject& object) const;
  Azure::Storage::Blobs::BlockBlobClient BlobOf(const CloudObject& object) const;

  // Made at its first use, so that a catalog with a key never looks for one.
  std::shared_ptr<Azure::Core::Credentials::TokenCredential> Identity() const;

  const ClientOptions options_;
  Azure::Storage::Blobs::BlobClientOptions client_options_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<Azure::Core::Credentials::TokenCredential> identity_;
};

}  // namespace tarn::storage
