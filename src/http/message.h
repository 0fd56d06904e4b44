#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/result.h"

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
  std::string tunnel;   // The host that the client asked the proxy for, if it did.
  std::string id;       // The server's own, which it puts in the log and in X-Request-Id.

  // A moment at which its first bytes had been read.
  std::chrono::steady_clock::time_point began = std::chrono::steady_clock::time_point::max();

  // What the service learns of the request, and wants to know again in Observe.
  struct Notes {
    std::string_view route;
    std::string caller;
  };
  mutable Notes notes;

  std::optional<std::string_view> Header(std::string_view name) const {
    return FindHeader(headers, name);
  }

  // The first parameter of that name, decoded. `?a` and `?a=` give empty text, not nothing.
  std::optional<std::string> Query(std::string_view name) const;

  bool AcceptsGzip() const;
  bool IsGzipped() const;  // As sent: Content-Encoding stays when the body is inflated.

  // The server as the client addressed it, such as https://lake:8181. The host is the client's own
  // word, good only for URLs handed back to that client; `localhost` if it gave none. In a tunnel
  // it is the tunnel's.
  std::string Origin() const;
};

// Yields a reply's body a piece at a time. Called by one worker after another, never by two at
// once, so it may block. It is destroyed on a worker too, unread if the reply needs no body or the
// client has left.
class BodySource {
 public:
  virtual ~BodySource() = default;

  // Puts the next bytes at the start of `room`, which is never more than the body has left, and
  // returns how many. A failure, or no bytes, is logged and cuts the connection.
  virtual Result<std::size_t> Read(std::span<char> room) = 0;
};

// A body of known length that is not held in memory.
struct StreamedBody {
  std::uint64_t bytes = 0;
  std::shared_ptr<BodySource> source;  // May be null in a reply to HEAD.
};

// The server adds Content-Length, Date, Connection and X-Request-Id, and leaves the body out where
// HTTP has none (HEAD, 204, 304). It sends control characters in a header as spaces, so none can
// split a reply.
struct Response {
  int status = 200;
  Headers headers;
  std::vector<SharedBytes> body;       // Sent end to end, without a copy.
  std::optional<StreamedBody> stream;  // In place of `body`.
  std::string reason;                  // In place of the status's usual phrase.

  std::optional<std::string_view> Header(std::string_view name) const {
    return FindHeader(headers, name);
  }

  // The parts of the body, joined.
  std::string Text() const;
};

Response JsonResponse(int status, std::string text);

}  // namespace tarn::http
