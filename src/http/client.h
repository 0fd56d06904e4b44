#pragma once

#include <chrono>

#include "base/result.h"
#include "http/address.h"
#include "http/message.h"

namespace tarn::http {

// Sends one request on a connection of its own, and waits for the reply. Adds Host and
// Content-Length. Fails with kIo if no whole reply arrives in time; any status is a success.
Result<Response> Send(const Address& server, const Request& request,
                      std::chrono::milliseconds timeout = std::chrono::minutes(1));

}  // namespace tarn::http
