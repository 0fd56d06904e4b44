#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "access/principal.h"
#include "base/result.h"
#include "http/message.h"
#include "http/router.h"

namespace tarn::api {

// A request that has been routed and authenticated.
struct Exchange {
  const http::Request& request;
  http::PathParams params;
  access::Principal caller;
};

using Reply = Result<http::Response>;

struct Route {
  std::string method;
  std::string pattern;
  std::function<Reply(const Exchange&)> serve;

  // If set, tried first, on a network thread and without the body: it answers from memory or not at
  // all.
  std::function<std::optional<http::Response>(const Exchange&)> shortcut;
};

using Routes = std::vector<Route>;

}  // namespace tarn::api
