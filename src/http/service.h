#pragma once

#include <optional>
#include <string_view>

#include "http/message.h"

namespace tarn::http {

// What a Server serves. Every method is called from many threads at once.
class Service {
 public:
  virtual ~Service() = default;

  // Sees each request as soon as its header is read, before any of the body. Runs on a network
  // thread and must not block. Answers at once, or returns nothing to have the request served.
  virtual std::optional<Response> Screen(const Request& head) = 0;

  // Answers a request whose whole body has been read and inflated. Runs on a worker and may block.
  virtual Response Serve(const Request& request) = 0;

  // Words one of the server's own refusals: 400, 403, 408, 413, 415, 417, 431, 500 for an
  // exception that escaped, or 503, to which the server adds Retry-After. Only a 500 can follow
  // Serve. `head` holds what could be read, perhaps nothing. Must not block or throw.
  virtual Response Refuse(const Request& head, int status, std::string_view message) = 0;
};

}  // namespace tarn::http
