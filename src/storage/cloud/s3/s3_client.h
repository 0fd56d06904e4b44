#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <aws/core/auth/AWSCredentialsProvider.h>
#include <aws/s3/S3Client.h>

#include "storage/cloud/client.h"

namespace tarn::storage {

// Amazon S3, and stores that speak its protocol. The SDK must be initialised.
class S3Client final : public CloudClient {
 public:
  explicit S3Client(const ClientOptions& options);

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
  Result<S3Site> Site() const override;
  Result<Properties> Sign(const S3Call& call, const Credential* as) override;

 private:
  std::unexpected<Error> Failure(const Aws::S3::S3Error& error) const;
  Status FinishUpload(const CloudObject& object, const std::string& upload, const Pieces& next);

  const Properties settings_;
  const Aws::S3::S3ClientConfiguration configuration_;
  const std::shared_ptr<Aws::Auth::AWSCredentialsProvider> credentials_;
  Aws::S3::S3Client s3_;
};

}  // namespace tarn::storage
