#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace tarn::http {

struct HeaderField {
  std::string name;
  std::string value;
};
using Headers = std::vector<HeaderField>;

// The first value of that name, in any letter case.
std::optional<std::string_view> FindHeader(const Headers& headers, std::string_view name);

struct Request {
  std::string method;
  std::string path;   // As sent: still escaped.
  std::string query;  // As sent, without the `?`. The server refuses one with a bad escape.
  Headers headers;
  std::string body;
  std::string peer;     // The client's IP address.
  bool secure = false;  // Whether TLS carried it.

  std::optional<std::string_view> Header(std::string_view name) const {
    return FindHeader(headers, name);
  }

  // The first parameter of that name, decoded. `?a` and `?a=` give empty text, not nothing.
  std::optional<std::string> Query(std::string_view name) const;

  bool AcceptsGzip() const;

  // The server as the client addressed it, such as https://lake:8181. The host is the client's own
  // word, good only for URLs handed back to that client; `localhost` if it gave none.
  std::string Origin() const;
};

// The server adds Content-Length, Date and Connection, and leaves the body out where HTTP has none
// (HEAD, 204, 304). It sends control characters in a header as spaces, so none can split a reply.
struct Response {
  int status = 200;
  Headers headers;
  std::vector<SharedBytes> body;  // Sent end to end, without a copy.

  std::optional<std::string_view> Header(std::string_view name) const {
    return FindHeader(headers, name);
  }

  // The parts of the body, joined.
  std::string Text() const;
};

Response JsonResponse(int status, std::string text);

}  // namespace tarn::http
