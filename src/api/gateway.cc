#include "api/gateway.h"

#include <utility>

#include "access/member.h"
#include "api/door/errors.h"
#include "api/door/google_errors.h"
#include "base/check.h"
#include "base/log.h"
#include "base/text.h"
#include "base/uuid.h"

namespace tarn::api {
namespace {

std::optional<std::string_view> BearerToken(const http::Request& request) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view header = request.Header("Authorization").value_or("");
  if (!EqualsIgnoringAsciiCase(header.substr(0, kScheme.size()), kScheme)) return std::nullopt;
  return header.substr(kScheme.size());
}

bool IsFor(const Route& route, Audience audience) {
  const auto* declared = std::get_if<Audience>(&route.needs);
  return declared != nullptr && *declared == audience;
}

// For a request that matches no route. Google's APIs keep Google's paths.
Dialect DialectOfPath(std::string_view path) {
  if (path.contains("/bigquery/v2")) return Dialect::kBigQuery;
  if (path.contains("/storage/v1")) return Dialect::kStorage;
  return path.starts_with("/v1") || path.starts_with("/v2") ? Dialect::kGoogle : Dialect::kIceberg;
}

std::string_view ProjectOfPath(const http::PathParams& params) {
  if (const auto prefix = params.Find("prefix")) return prefix->substr(0, prefix->find('.'));
  const std::string_view project = params.Find("project").value_or("");
  if (project != "-") return project;
  return access::ProjectOfAccount(params.Find("account").value_or("")).value_or(project);
}

// `cause` is an Error, or a status and a message.
http::Response WordIn(Dialect dialect, const auto&... cause) {
  switch (dialect) {
    case Dialect::kIceberg:
      return IcebergError(cause...);
    case Dialect::kGoogle:
      return GoogleError(cause...);
    case Dialect::kBigQuery:
      return GoogleError(ReasonedApi::kBigQuery, cause...);
    case Dialect::kStorage:
      return GoogleError(ReasonedApi::kStorage, cause...);
  }
  std::unreachable();
}

}  // namespace

Gateway::Gateway(const Routes& routes, Authenticate authenticate, access::AuditLog& audit)
    : authenticate_(std::move(authenticate)), audit_(audit) {
  for (const Route& route : routes) {
    Check(!IsFor(route, Audience::kUndeclared));
    router_.Add(route.method, route.pattern, route);
  }
}

std::optional<http::Response> Gateway::Screen(const http::Request& head) {
  if (head.path == "/healthz") return http::JsonResponse(200, R"({"status":"ok"})");
  return Handle(head, /*on_worker=*/false);
}

http::Response Gateway::Serve(const http::Request& request) {
  return Handle(request, /*on_worker=*/true).value();
}

http::Response Gateway::Refuse(const http::Request& head, int status, std::string_view message) {
  AuditDenial({.request = head}, status, message);
  const auto match = router_.Find(head.method, head.path);
  return WordIn(match ? match->route->dialect : DialectOfPath(head.path), status, message);
}

std::optional<http::Response> Gateway::Handle(const http::Request& request, bool on_worker) {
  auto match = router_.Find(request.method, request.path);
  const Dialect dialect = match ? match->route->dialect : DialectOfPath(request.path);
  Exchange exchange{.request = request};
  if (match) exchange.params = std::move(match->params);

  if (!match || !IsFor(*match->route, Audience::kPublic)) {
    std::optional<Result<access::Principal>> caller =
        authenticate_(BearerToken(request), on_worker);
    if (!caller) return std::nullopt;
    if (!*caller) return Word(exchange, dialect, caller->error());
    exchange.caller = **std::move(caller);
  }
  if (!match) {
    http::Response response = WordIn(dialect, match.error().status, match.error().message);
    if (response.status == 405) response.headers.emplace_back("Allow", match.error().allow);
    return response;
  }

  const Route& route = *match->route;
  if (IsFor(route, Audience::kAdministrator)) {
    const Status allowed = access::RequireAdministrator(exchange.caller);
    if (!allowed) return Word(exchange, dialect, allowed.error());
  }
  if (!on_worker) return route.shortcut ? route.shortcut(exchange) : std::nullopt;
  Reply reply = route.serve(exchange);
  if (!reply) return Word(exchange, dialect, std::move(reply).error());
  AuditDenial(exchange, reply->status, "");
  return *std::move(reply);
}

http::Response Gateway::Word(const Exchange& exchange, Dialect dialect, Error error) {
  if (!IsRefusal(error.code)) {
    const std::string id = NewUuid();
    LogError("{} {} failed ({}): {}", exchange.request.method, exchange.request.path, id,
             error.message);
    error.message += fmt::format(" (error {} in the server's log)", id);
  }
  http::Response response = WordIn(dialect, error);
  if (response.status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (response.status == 503) response.headers.emplace_back("Retry-After", "1");
  AuditDenial(exchange, response.status, error.message);
  return response;
}

// The query is left out, since a client may have put a secret in it.
void Gateway::AuditDenial(const Exchange& exchange, int status, std::string_view message) {
  if (status != 401 && status != 403) return;

  audit_.Denied({.principal = exchange.caller.email,
                 .project = std::string(ProjectOfPath(exchange.params)),
                 .action = exchange.request.method,
                 .resource = exchange.request.path,
                 .detail = fmt::format("{} to {}{}{}", status, exchange.request.peer,
                                       message.empty() ? "" : ": ", message)});
}

}  // namespace tarn::api
