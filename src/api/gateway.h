#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "api/door/route.h"
#include "http/service.h"

namespace tarn::api {

// What every request passes on its way to a door: authentication, routing, and the wording and
// logging of errors. It answers /healthz itself.
class Gateway final : public http::Service {
 public:
  // Names the caller from a bearer token, if the request has one. Must not block.
  using Authenticate = std::function<Result<access::Principal>(std::optional<std::string_view>)>;

  Gateway(const Routes& routes, Authenticate authenticate);

  std::optional<http::Response> Screen(const http::Request& head) override;
  http::Response Serve(const http::Request& request) override;
  http::Response Refuse(const http::Request& head, int status, std::string_view message) override;

 private:
  struct Admitted {
    const Route& route;
    Exchange exchange;
  };

  std::expected<Admitted, http::Response> Admit(const http::Request& request) const;

  http::Router<Route> router_;
  Authenticate authenticate_;
};

}  // namespace tarn::api
