#include "cli/client/admin_client.h"

#include <map>
#include <utility>

#include <boost/json/serialize.hpp>

#include "base/json/parse.h"
#include "base/text.h"
#include "cli/client/table.h"
#include "http/client.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

constexpr int kMaxReconnections = 5;

ErrorCode CodeOfStatus(int status) {
  using enum ErrorCode;
  static const std::map<int, ErrorCode> codes{{401, kUnauthenticated},
                                              {403, kForbidden},
                                              {404, kNotFound},
                                              {409, kCommitConflict},
                                              {503, kOverloaded}};
  if (codes.contains(status)) return codes.at(status);
  return status >= 500 ? kInternal : kInvalidArgument;
}

// Iceberg's errors and Google's keep their message in one place, and OAuth's in another.
Status RequireSuccess(const http::Response& response) {
  if (response.status == 200 || response.status == 204) return {};
  const boost::json::value reply = ParseJson(response.Text()).value_or(nullptr);
  std::string message = CellAt(reply, "/error/message") + CellAt(reply, "/error_description");
  if (message.empty()) message = fmt::format("The server answered with status {}", response.status);
  return Fail(CodeOfStatus(response.status), "{}", Printable(message));
}

Result<boost::json::value> ReadReply(const http::Response& response) {
  TARN_TRY(RequireSuccess(response));
  return response.status == 204 ? boost::json::value() : ParseJson(response.Text());
}

http::Request RequestFor(std::string method, std::string_view target) {
  const std::size_t mark = target.find('?');
  http::Request request{.method = std::move(method), .path = std::string(target.substr(0, mark))};
  if (mark != std::string_view::npos) request.query = target.substr(mark + 1);
  return request;
}

// A token has no colon.
Result<std::string> TokenOf(const RemoteServer& remote) {
  const std::size_t colon = remote.credential.find(':');
  if (colon == std::string::npos) return remote.credential;
  const http::Request request{
      .method = "POST",
      .path = "/token",
      .body = fmt::format("grant_type=client_credentials&client_id={}&client_secret={}",
                          http::Escape(remote.credential.substr(0, colon)),
                          http::Escape(remote.credential.substr(colon + 1)))};
  return Field<std::string>(TARN_TRY(http::Send(remote.endpoint, request).and_then(ReadReply)),
                            "access_token");
}

}  // namespace

Result<AdminClient> AdminClient::Open(const ServerChoice& choice) {
  AdminClient client(choice);
  TARN_TRY(client.Connect());
  if (!choice.remote) return client;
  const Result<boost::json::value> session = client.Call("GET", "/admin/v1/session");
  if (FailedWith(session, ErrorCode::kUnauthenticated) && choice.remote->credential.empty()) {
    return Fail(ErrorCode::kUnauthenticated,
                "{} needs a token or a client secret, in TARN_TOKEN or --token-file", client.url());
  }
  client.server_.project = TARN_TRY(Field<std::string>(TARN_TRY(session), "default-project"));
  return client;
}

Result<boost::json::value> AdminClient::Call(std::string method, std::string_view target,
                                             const boost::json::value& body) {
  http::Request request = RequestFor(std::move(method), target);
  if (!body.is_null()) {
    request.headers.emplace_back("Content-Type", "application/json");
    request.body = boost::json::serialize(body);
  }
  return Exchange(request, nullptr).and_then(ReadReply);
}

Result<boost::json::array> AdminClient::List(const std::string& target, std::string_view key,
                                             const Paging& paging) {
  boost::json::array all;
  for (std::string query;;) {
    const boost::json::value page = TARN_TRY(Call("GET", target + query));
    for (const boost::json::value& each : TARN_TRY(Field<JsonArray>(page, key)))
      all.push_back(each);
    const std::string next = CellAt(page, fmt::format("/{}", paging.next));
    if (next.empty()) return all;
    query = fmt::format("{}{}={}", target.contains('?') ? '&' : '?', paging.parameter,
                        http::Escape(next));
  }
}

Status AdminClient::Download(std::string method, std::string_view target,
                             const http::PieceSink& sink) {
  return Exchange(RequestFor(std::move(method), target), sink).and_then(RequireSuccess);
}

Status AdminClient::Connect() {
  if (!choice_.remote) {
    server_ = TARN_TRY(FindServer(choice_.data_dir));
    return {};
  }
  server_.endpoint = choice_.remote->endpoint;
  server_.url = choice_.remote->url;
  server_.secret = TARN_TRY(TokenOf(*choice_.remote));
  return {};
}

Result<http::Response> AdminClient::Exchange(const http::Request& request,
                                             const http::PieceSink& sink) {
  Result<http::Response> response = Send(request, sink);
  // The server may have a new certificate, or a client secret's token may have run out.
  for (int retry = 0; retry < kMaxReconnections; ++retry) {
    const bool lapsed = retry == 0 && response && response->status == 401 && choice_.remote &&
                        choice_.remote->credential != server_.secret;
    if (!lapsed && !FailedWith(response, ErrorCode::kUnauthenticated)) break;
    TARN_TRY(Connect());
    response = Send(request, sink);
  }
  return response;
}

Result<http::Response> AdminClient::Send(http::Request request, const http::PieceSink& sink) const {
  if (!server_.secret.empty()) {
    request.headers.emplace_back("Authorization", "Bearer " + server_.secret);
  }
  return http::Send(server_.endpoint, request, patience_, sink);
}

}  // namespace tarn::cli
