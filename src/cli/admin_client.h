#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

#include "base/json/object.h"
#include "base/result.h"
#include "cli/data_dir.h"
#include "http/message.h"

namespace tarn::cli {

// Calls the server that runs on a data directory, as its administrator.
class AdminClient {
 public:
  static Result<AdminClient> Open(const std::filesystem::path& data_dir);

  const std::string& url() const { return server_.url; }

  // The project that was named, or else the server's default one.
  std::string Project(const std::optional<std::string>& named) const {
    return named.value_or(server_.project);
  }

  // `target` is a path, perhaps with a query, and already escaped. Null stands for no content, both
  // ways. An error has the server's message, and is kCommitConflict for status 409.
  Result<boost::json::value> Call(std::string method, std::string_view target,
                                  const boost::json::value& body = nullptr);

 private:
  AdminClient(std::filesystem::path data_dir, ServerInfo server);

  Result<http::Response> Send(http::Request request) const;

  std::filesystem::path data_dir_;
  ServerInfo server_;
};

// One member of a reply, or of an object within it.
template <class T>
Result<T> Field(const boost::json::value& value, std::string_view key) {
  const JsonObject object = TARN_TRY(FromJson<JsonObject>(value, "the server's reply"));
  return object.Required<T>(key);
}

}  // namespace tarn::cli
