#include "http/client.h"

#include <fmt/ranges.h>

#include "http/transfer.h"

namespace tarn::http {
namespace {

std::string UrlOf(const Endpoint& server, const Request& request) {
  return fmt::format(
      "{}://{}{}{}{}", server.pins.empty() && server.authorities.empty() ? "http" : "https",
      FormatAddress(server.address), request.path, request.query.empty() ? "" : "?", request.query);
}

// The pins take the place of an authority and a name, which need not cover the address used here.
void TrustOnly(const std::vector<std::string>& pins, Transfer& transfer) {
  transfer.Set(CURLOPT_PINNEDPUBLICKEY, fmt::to_string(fmt::join(pins, ";")).c_str());
  transfer.Set(CURLOPT_SSL_VERIFYPEER, 0L);
  transfer.Set(CURLOPT_SSL_VERIFYHOST, 0L);
}

}  // namespace

Result<Response> Send(const Endpoint& server, const Request& request,
                      std::chrono::milliseconds timeout, const PieceSink& sink) {
  Transfer transfer(UrlOf(server, request), timeout);
  transfer.Set(CURLOPT_PROXY, "");
  if (!server.pins.empty()) TrustOnly(server.pins, transfer);
  if (!server.authorities.empty()) transfer.Trust(server.authorities.c_str());
  transfer.SendBodyTo(sink);
  transfer.Set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  if (request.method == "HEAD") transfer.Set(CURLOPT_NOBODY, 1L);
  if (!request.body.empty()) {
    transfer.Set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    transfer.Set(CURLOPT_POSTFIELDS, request.body.data());
  }
  for (const HeaderField& field : request.headers) transfer.AddHeader(field);
  return transfer.Run().transform_error([&](const Error& error) {
    return Error{error.code,
                 fmt::format("No reply from {}: {}", FormatAddress(server.address), error.message)};
  });
}

}  // namespace tarn::http
