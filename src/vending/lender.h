#pragma once

#include <memory>
#include <string>
#include <utility>

#include "storage/cloud/connection.h"
#include "storage/coverage.h"
#include "vending/credential_cache.h"
#include "vending/s3/operation.h"

namespace tarn::vending {

// Lends one caller part of a catalog's rights in one cloud. kUnsupported means that the store, the
// settings or the folders leave no way to; whatever else a cloud refuses is a fault.
class Lender {
 public:
  Lender(std::shared_ptr<storage::CloudConnection> connection, CredentialCache& cache,
         std::string caller)
      : connection_(std::move(connection)), cache_(cache), caller_(std::move(caller)) {}

  const Properties& settings() const { return connection_->settings(); }
  Result<storage::S3Site> Site() const { return connection_->client().Site(); }

  // The coverage has folders, all in this cloud.
  Result<storage::Credential> Mint(const storage::Coverage& coverage) const;

  // The headers that go with an operation that `coverage` allows.
  Result<Properties> Sign(const s3::Operation& operation, const storage::Coverage& coverage) const;

 private:
  Result<storage::Credential> Ask(storage::Grant grant) const;
  Result<storage::Credential> MintForS3(const storage::Coverage& coverage) const;
  Status RequireSts() const;
  Error Reworded(const Error& error) const;

  std::shared_ptr<storage::CloudConnection> connection_;
  CredentialCache& cache_;
  std::string caller_;
};

}  // namespace tarn::vending
