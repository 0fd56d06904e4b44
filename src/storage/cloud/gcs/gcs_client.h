#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <google/cloud/credentials.h>
#include <google/cloud/storage/client.h>

#include "storage/cloud/client.h"

namespace tarn::storage {

// Google Cloud Storage, through its JSON API.
class GcsClient final : public CloudClient {
 public:
  explicit GcsClient(const ClientOptions& options);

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
  // Threads may share a client's connections, but each needs its own copy of the client.
  google::cloud::storage::Client Client() const { return client_; }

  const ClientOptions options_;
  const std::shared_ptr<google::cloud::Credentials> credentials_;
  const google::cloud::storage::Client client_;
};

}  // namespace tarn::storage
