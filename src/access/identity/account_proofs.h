#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>

#include "access/identity/directory.h"
#include "access/identity/jwt.h"
#include "access/identity/subject.h"

namespace tarn::access {

constexpr std::chrono::hours kMaxSelfSignedLifetime{1};

// The three ways in which a service account proves itself. Each fails with kUnauthenticated, and
// none waits for I/O. The audience keeps the two kinds of JWT apart: neither passes for the other.

// A JWT that the account signed, shown as a bearer token.
Result<Subject> VerifySelfSigned(const Directory& directory, const Jwt& token, Timestamp now);

// A JWT that the account signed for the token endpoint, which has one of `token_urls`.
Result<Subject> VerifyAssertion(const Directory& directory, const Jwt& token, Timestamp now,
                                std::span<const std::string> token_urls);

Result<Subject> VerifyClientSecret(const Directory& directory, std::string_view client_id,
                                   std::string_view secret);

}  // namespace tarn::access
