#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "storage/coverage.h"
#include "storage/delegate.h"

namespace tarn::vending::s3 {

// What a client means to send to S3, in its own words.
struct Request {
  std::string method;
  std::string url;
  std::vector<std::pair<std::string, std::string>> headers;
  std::optional<std::string> body;  // Only that of a DeleteObjects matters.
};

// What such a request does. Files are named by their URIs.
struct Operation {
  storage::S3Call call;  // All that the rest was read from, and so all that must be signed.
  std::string bucket;
  std::vector<std::string> read;
  std::vector<std::string> written;   // Or deleted.
  std::optional<std::string> listed;  // A prefix.
};

// Knows the requests that read, write, copy, list and delete objects. Fails with kForbidden on any
// other, and on a parameter or header that it does not know to be harmless.
Result<Operation> Understand(const Request& request, const storage::S3Site& site);

// Fails with kForbidden unless all that the operation touches is covered.
Status RequireCovered(const Operation& operation, const storage::Coverage& coverage);

}  // namespace tarn::vending::s3
