#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "access/audit_log.h"
#include "api/door/route.h"
#include "http/service.h"

namespace tarn::api {

// What every request passes on its way to a door: routing, authentication, the wording of errors,
// and the audit of denials. It answers /healthz itself.
class Gateway final : public http::Service {
 public:
  // Names the caller from a bearer token, if the request has one. Unless it `may_block`, it gives
  // nothing rather than wait.
  using Authenticate = std::function<std::optional<Result<access::Principal>>(
      std::optional<std::string_view> token, bool may_block)>;

  // Every route must declare what it needs.
  Gateway(const Routes& routes, Authenticate authenticate, access::AuditLog& audit);

  std::optional<http::Response> Screen(const http::Request& head) override;
  http::Response Serve(const http::Request& request) override;
  http::Response Refuse(const http::Request& head, int status, std::string_view message) override;

 private:
  // Empty only if an answer needs a worker and this is not one.
  std::optional<http::Response> Handle(const http::Request& request, bool on_worker);
  http::Response Word(const Exchange& exchange, Dialect dialect, Error error);
  void AuditDenial(const Exchange& exchange, int status, std::string_view message);

  http::Router<Route> router_;
  Authenticate authenticate_;
  access::AuditLog& audit_;
};

}  // namespace tarn::api
