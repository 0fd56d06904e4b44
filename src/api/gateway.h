#pragma once

#include <expected>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "access/audit_log.h"
#include "api/door/route.h"
#include "http/service.h"

namespace tarn::api {

// What every request passes on its way to a door: routing, authentication, the wording of errors,
// and the audit of denials. It answers /healthz itself.
class Gateway final : public http::Service, private PartServer {
 public:
  // Names the caller from a bearer token, if the request has one. Unless it `may_block`, it gives
  // nothing rather than wait.
  using Authenticate = std::function<std::optional<Result<access::Principal>>(
      std::optional<std::string_view> token, bool may_block)>;

  // For a server that shares its store: brings its memory up to date, or fails. It blocks, so then
  // nothing that rests on memory is answered on a network thread.
  using CatchUp = std::function<Status()>;

  // Every route must declare what it needs.
  Gateway(const Routes& routes, Authenticate authenticate, access::AuditLog& audit,
          CatchUp catch_up = nullptr);

  std::optional<http::Response> Screen(const http::Request& head) override;
  http::Response Serve(const http::Request& request) override;
  bool Streams(const http::Request& head) override;
  http::Reception Receive(const http::Request& head) override;
  http::Response Refuse(const http::Request& head, int status, std::string_view message) override;

 private:
  class SinkReceiver;

  struct NamedRoute : Route {
    std::string name;  // In metrics.
  };

  // The route of a request that may use it, or else the reply. That is empty only if a decision
  // needs a worker and this is not one.
  using Admission = std::expected<const Route*, std::optional<http::Response>>;
  Admission Admit(Exchange& exchange, bool on_worker);

  http::Response ServePart(const Exchange& batch, http::Request part) override;
  http::Response ServeWhole(Exchange exchange);
  Dialect DialectOf(const http::Request& request) const;
  http::Response Conclude(const Exchange& exchange, Dialect dialect, Reply reply);
  http::Response Word(const Exchange& exchange, Dialect dialect, Error error);
  void AuditDenial(const Exchange& exchange, int status, std::string_view message);

  http::Router<NamedRoute> router_;
  Authenticate authenticate_;
  access::AuditLog& audit_;
  CatchUp catch_up_;
};

}  // namespace tarn::api
