#include "http/fetch.h"

#include <array>
#include <cstdlib>

#include <boost/url/parse.hpp>
#include <unistd.h>

#include "base/text.h"
#include "http/address.h"
#include "http/transfer.h"

namespace tarn::http {
namespace {

constexpr auto kSystemBundles = std::to_array({
    "/etc/ssl/certs/ca-certificates.crt",  // Debian, Ubuntu, Arch
    "/etc/pki/tls/certs/ca-bundle.crt",    // Red Hat
    "/etc/ssl/ca-bundle.pem",              // SUSE
    "/etc/ssl/cert.pem",                   // Alpine
});

Result<boost::urls::url_view> ParseWebUrl(std::string_view url) {
  using boost::urls::scheme;
  const auto parsed = boost::urls::parse_uri(url);
  if (parsed && parsed->has_userinfo()) return Invalid("A URL to fetch cannot hold a user's name");
  if (!parsed || parsed->encoded_host().empty() ||
      (parsed->scheme_id() != scheme::http && parsed->scheme_id() != scheme::https)) {
    return Invalid("'{}' is not an http or https URL", Printable(url));
  }
  return *parsed;
}

Result<Response> Perform(const boost::urls::url_view& url, const FetchOptions& options) {
  Transfer transfer(std::string(url.buffer()), options.timeout);
  if (IsLoopback({.host = url.host_address()})) transfer.Set(CURLOPT_PROXY, "");
  if (url.scheme_id() == boost::urls::scheme::https) transfer.Trust(TARN_TRY(FindAuthorities()));
  for (const HeaderField& field : options.headers) transfer.AddHeader(field);
  if (!options.form.empty()) transfer.Set(CURLOPT_POSTFIELDS, options.form.c_str());
  return transfer.Run(options.max_bytes);
}

}  // namespace

const char* SystemBundle() {
  for (const char* path : kSystemBundles) {
    if (access(path, R_OK) == 0) return path;
  }
  return nullptr;
}

Result<const char*> FindAuthorities() {
  const char* chosen = std::getenv("SSL_CERT_FILE");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  if (const char* bundle = SystemBundle()) return bundle;
  return Fail(ErrorCode::kIo, "This system has no bundle of authorities; set SSL_CERT_FILE to one");
}

Result<std::string> Fetch(std::string_view url) {
  const Response response = TARN_TRY(FetchReply(url, {}));
  if (response.status == 200) return response.Text();
  return Fail(ErrorCode::kIo, "Cannot fetch {}: The status is {}", url, response.status);
}

Result<Response> FetchReply(std::string_view url, const FetchOptions& options) {
  return Perform(TARN_TRY(ParseWebUrl(url)), options).transform_error([&](const Error& error) {
    return Error{error.code, fmt::format("Cannot fetch {}: {}", url, error.message)};
  });
}

}  // namespace tarn::http
