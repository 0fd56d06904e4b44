#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "access/identity/identity.h"
#include "base/bytes.h"
#include "http/message.h"

namespace tarn::api::oauth {

constexpr std::size_t kMaxFormBytes = 128 * kKiB;

// The form that a client posts to the token endpoint. Every failure is kInvalidArgument.
class TokenRequest {
 public:
  static Result<TokenRequest> Of(const http::Request& request);

  // A parameter without a value counts as absent.
  std::optional<std::string> Find(std::string_view name) const;
  Result<std::string> Required(std::string_view name) const;

  // From the form, or else from HTTP Basic authentication. Empty if neither has a secret.
  Result<std::optional<access::ClientCredentials>> Client() const;

 private:
  http::Request form_;  // A form is encoded as a query is.
  std::optional<std::string> basic_;
};

}  // namespace tarn::api::oauth
