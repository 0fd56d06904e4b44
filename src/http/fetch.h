#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/result.h"
#include "http/message.h"

namespace tarn::http {

constexpr std::size_t kMaxFetchBytes = 1 * kMiB;
constexpr std::chrono::seconds kFetchTimeout{10};

// The path of this system's PEM file of authorities; null if it has none.
const char* SystemBundle();

// The file that SSL_CERT_FILE names, or else that one.
Result<const char*> FindAuthorities();

// The body of a small document at an http or https URL. Blocks; thread-safe. An https server must
// have a certificate for its name from an authority in the file SSL_CERT_FILE, or else in the
// system's bundle. Fails with kInvalidArgument for any other URL, and with kIo unless a whole
// reply with status 200 arrives within the limits: redirects are not followed. Except for
// loopback, it goes through the proxy that https_proxy, http_proxy and no_proxy choose.
Result<std::string> Fetch(std::string_view url);

struct FetchOptions {
  Headers headers;
  std::string form;  // If not empty, an encoded form to POST.
  std::size_t max_bytes = kMaxFetchBytes;
  std::chrono::seconds timeout = kFetchTimeout;
};

// As Fetch, but any status is a success.
Result<Response> FetchReply(std::string_view url, const FetchOptions& options);

}  // namespace tarn::http
