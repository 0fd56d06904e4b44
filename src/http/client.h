#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/result.h"
#include "http/address.h"
#include "http/message.h"

namespace tarn::http {

// A server that is known by its key, not by its name.
struct Endpoint {
  Address address;
  std::vector<std::string> pins;  // It has one of these keys. With none, it speaks plain HTTP.
};

// Sends one request on a connection of its own, never through a proxy, and waits for the reply.
// Adds Host and Content-Length. Fails with kUnauthenticated, having sent nothing, if the server has
// another key, and with kIo if no whole reply arrives in time; any status is a success.
Result<Response> Send(const Endpoint& server, const Request& request,
                      std::chrono::milliseconds timeout = std::chrono::minutes(1));

}  // namespace tarn::http
