#pragma once

#include <string>
#include <string_view>

#include "base/properties.h"
#include "base/result.h"
#include "storage/delegate.h"

namespace tarn::vending::s3 {

struct ObjectKey {
  std::string bucket;
  std::string key;  // Empty for the bucket itself.

  std::string Uri() const { return "s3://" + bucket + "/" + key; }
};

// What a request's URL names, decoded.
struct Target {
  ObjectKey object;
  Properties query;
  std::string origin;  // `scheme://host`, with a port unless it is the usual one.
  std::string path;
};

// Fails with kForbidden if the URL is not one of the store's.
Result<Target> ParseTarget(std::string_view url, const storage::S3Site& site);

// From the value of x-amz-copy-source.
Result<ObjectKey> ParseCopySource(std::string_view source);

// Refuses a key that some store or proxy would take for another.
Status CheckKey(std::string_view key);

}  // namespace tarn::vending::s3
