#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include "base/result.h"
#include "cli/importing/import_options.h"
#include "http/fetch.h"

namespace tarn::cli {

// Reads from another REST catalog: signs in, and tries again after a passing failure. No error
// holds a secret, even one that the catalog echoed.
class ForeignCatalog {
 public:
  static Result<ForeignCatalog> Open(std::string_view url, const RestSourceOptions& options);

  // `target` follows /v1, and is escaped. Fails with kUnauthenticated for status 401, with
  // kUnsupported for one that a route which is not there may give, and with kIo if no reply comes.
  Result<boost::json::value> Get(std::string_view target);

 private:
  ForeignCatalog() = default;

  Status SignIn();
  Result<boost::json::value> Call(const std::string& url, http::FetchOptions options) const;
  std::string WithoutSecrets(std::string text) const;

  std::string url_;
  std::string token_url_;
  http::Headers headers_;
  std::string token_;
  std::string credential_form_;  // Empty without a credential.
  std::vector<std::string> secrets_;
};

}  // namespace tarn::cli
