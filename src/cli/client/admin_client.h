#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

#include "base/json/object.h"
#include "base/result.h"
#include "cli/client/server_choice.h"
#include "cli/server/data_dir.h"
#include "http/message.h"

namespace tarn::cli {

// How an API says where a listing goes on: a reply's member, and the parameter that takes it.
struct Paging {
  std::string_view next;
  std::string_view parameter;
};
constexpr Paging kIcebergPaging{"next-page-token", "pageToken"};
constexpr Paging kGooglePaging{"nextPageToken", "pageToken"};
constexpr Paging kOwnPaging{"next", "from"};

// Calls the server that runs on a data directory, as its administrator, or a remote one as the
// holder of a credential.
class AdminClient {
 public:
  static Result<AdminClient> Open(const ServerChoice& choice);

  const std::string& url() const { return server_.url; }
  bool is_remote() const { return choice_.remote.has_value(); }

  // The project that was named, or else the server's default one.
  std::string Project(const std::optional<std::string>& named) const {
    return named.value_or(server_.project);
  }

  // `target` is a path, perhaps with a query, and already escaped. Null stands for no content, both
  // ways. An error has the server's message and a code for its status: kCommitConflict for 409.
  // Only a server that gave no reply is kIo.
  Result<boost::json::value> Call(std::string method, std::string_view target,
                                  const boost::json::value& body = nullptr);

  // The array `key` of every page.
  Result<boost::json::array> List(const std::string& target, std::string_view key,
                                  const Paging& paging);

  // As Call, for a reply that is not JSON, and may be long.
  Status Download(std::string method, std::string_view target, const http::PieceSink& sink);

  // For calls that may take more than a minute.
  void set_patience(std::chrono::milliseconds patience) { patience_ = patience; }

 private:
  explicit AdminClient(ServerChoice choice) : choice_(std::move(choice)) {}

  Status Connect();
  Result<http::Response> Exchange(const http::Request& request, const http::PieceSink& sink);
  Result<http::Response> Send(http::Request request, const http::PieceSink& sink) const;

  ServerChoice choice_;
  ServerInfo server_;
  std::chrono::milliseconds patience_ = std::chrono::minutes(1);
};

// One member of a reply, or of an object within it.
template <class T>
Result<T> Field(const boost::json::value& value, std::string_view key) {
  const JsonObject object = TARN_TRY(FromJson<JsonObject>(value, "the server's reply"));
  return object.Required<T>(key);
}

}  // namespace tarn::cli
