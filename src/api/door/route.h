#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "access/permission.h"
#include "access/principal.h"
#include "base/result.h"
#include "http/message.h"
#include "http/router.h"

namespace tarn::api {

// A request that has been routed and, unless its route is public, authenticated.
struct Exchange {
  const http::Request& request;
  http::PathParams params;
  access::Principal caller;
};

using Reply = Result<http::Response>;

enum class Audience : std::uint8_t { kUndeclared, kPublic, kSignedIn, kAdministrator };

// Who may use a route. The gateway enforces an audience. The core enforces a permission, since only
// it can find the resource; of several, this is the first that it asks for.
using Needs = std::variant<Audience, access::Permission>;

// The shape of a route's errors.
enum class Dialect : std::uint8_t { kIceberg, kGoogle, kBigQuery, kStorage };

struct Route {
  std::string method;
  std::string pattern;  // A denial is logged under the project of its `{project}` or `{prefix}`.
  Needs needs;
  Dialect dialect = Dialect::kIceberg;
  std::function<Reply(const Exchange&)> serve;

  // If set, tried first, on a network thread and without the body: it answers from memory or not at
  // all.
  std::function<std::optional<http::Response>(const Exchange&)> shortcut;
};

using Routes = std::vector<Route>;

}  // namespace tarn::api
