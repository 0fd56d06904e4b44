#include "cli/admin_client.h"

#include <utility>

#include <boost/json/serialize.hpp>

#include "base/json/parse.h"
#include "base/text.h"
#include "http/client.h"

namespace tarn::cli {
namespace {

// Iceberg's errors and Google's keep it in the same place.
Result<std::string> ErrorMessage(const http::Response& response) {
  const boost::json::value reply = TARN_TRY(ParseJson(response.Text()));
  const JsonObject error = TARN_TRY(Field<JsonObject>(reply, "error"));
  return error.Required<std::string>("message");
}

Result<boost::json::value> ReadReply(const http::Response& response) {
  if (response.status == 204) return boost::json::value();
  if (response.status == 200) return ParseJson(response.Text());
  const std::string fallback = fmt::format("The server answered with status {}", response.status);
  return Fail(response.status == 409 ? ErrorCode::kCommitConflict : ErrorCode::kInvalidArgument,
              "{}", Printable(ErrorMessage(response).value_or(fallback)));
}

}  // namespace

Result<AdminClient> AdminClient::Open(const std::filesystem::path& data_dir) {
  ServerInfo server = TARN_TRY(FindServer(data_dir));
  return AdminClient(data_dir, std::move(server));
}

AdminClient::AdminClient(std::filesystem::path data_dir, ServerInfo server)
    : data_dir_(std::move(data_dir)), server_(std::move(server)) {}

Result<boost::json::value> AdminClient::Call(std::string method, std::string_view target,
                                             const boost::json::value& body) {
  const std::size_t mark = target.find('?');
  http::Request request{.method = std::move(method), .path = std::string(target.substr(0, mark))};
  if (mark != std::string_view::npos) request.query = target.substr(mark + 1);
  if (!body.is_null()) {
    request.headers.emplace_back("Content-Type", "application/json");
    request.body = boost::json::serialize(body);
  }
  Result<http::Response> response = Send(request);
  if (FailedWith(response, ErrorCode::kUnauthenticated)) {  // It may have a new certificate.
    server_ = TARN_TRY(FindServer(data_dir_));
    response = Send(request);
  }
  return response.and_then(ReadReply);
}

Result<http::Response> AdminClient::Send(http::Request request) const {
  request.headers.emplace_back("Authorization", "Bearer " + server_.secret);
  return http::Send(server_.endpoint, request);
}

}  // namespace tarn::cli
