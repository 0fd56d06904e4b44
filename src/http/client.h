#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "base/result.h"
#include "http/address.h"
#include "http/message.h"

namespace tarn::http {

// A server that is known by its key, or by its name, or else speaks plain HTTP.
struct Endpoint {
  Address address;
  std::vector<std::string> pins;  // It has one of these keys.
  std::string authorities;        // A PEM file, one of whose authorities vouches for its host.
};

using PieceSink = std::function<Status(std::string_view piece)>;

// Sends one request on a connection of its own, never through a proxy, and waits for the reply.
// Adds Host and Content-Length. Fails with kUnauthenticated, having sent nothing, if the server has
// another key, and with kIo if no whole reply arrives in time; any status is a success.
// With `sink`, the body of a 200 goes there instead.
Result<Response> Send(const Endpoint& server, const Request& request,
                      std::chrono::milliseconds timeout = std::chrono::minutes(1),
                      const PieceSink& sink = nullptr);

}  // namespace tarn::http
