#include "api/gateway.h"

#include <utility>

#include "access/member.h"
#include "api/door/errors.h"
#include "api/door/google_errors.h"
#include "base/check.h"
#include "base/log.h"
#include "base/text.h"
#include "http/override.h"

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
  if (path.starts_with("/bigquery/v2")) return Dialect::kBigQuery;
  for (const std::string_view root :
       {"/storage/v1", "/upload/storage/v1", "/resumable/upload/storage/v1", "/download/storage/v1",
        "/batch/storage/v1"}) {
    if (path.starts_with(root)) return Dialect::kStorage;
  }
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

// The caller is not known yet, so the cause stays in the log.
http::Response OutOfReach(Dialect dialect) {
  http::Response response =
      WordIn(dialect,
             Error{ErrorCode::kOverloaded, "The store is out of reach; the server's log says why"});
  response.headers.emplace_back("Retry-After", "1");
  return response;
}

// The server streams only a body that there is.
Reply ReceiveWhole(const Route& route, const Exchange& exchange) {
  const std::unique_ptr<BodySink> sink = TARN_TRY(route.receive(exchange));
  if (!exchange.request.body.empty()) TARN_TRY(sink->Write(exchange.request.body));
  return sink->Finish();
}

void InheritFrom(const http::Request& batch, http::Request& part) {
  part.id = batch.id;
  part.peer = batch.peer;
  part.secure = batch.secure;
  part.tunnel = batch.tunnel;
  std::erase_if(part.headers, [](const http::HeaderField& field) {
    return EqualsIgnoringAsciiCase(field.name, "Host");
  });
  for (const char* name : {"Host", "Authorization"}) {
    const std::optional<std::string_view> value = batch.Header(name);
    if (value && !part.Header(name)) part.headers.emplace_back(name, std::string(*value));
  }
}

}  // namespace

// Words and audits what a route's sink says.
class Gateway::SinkReceiver final : public http::Receiver {
 public:
  SinkReceiver(Gateway& gateway, Dialect dialect, std::unique_ptr<Exchange> exchange,
               std::unique_ptr<BodySink> sink)
      : gateway_(gateway),
        dialect_(dialect),
        exchange_(std::move(exchange)),
        sink_(std::move(sink)) {}

  bool Inflates() const override { return sink_->Inflates(); }

  std::optional<http::Response> Write(std::string_view piece) override {
    Status written = sink_->Write(piece);
    if (written) return std::nullopt;
    return gateway_.Word(*exchange_, dialect_, std::move(written).error());
  }

  http::Response Finish() override {
    return gateway_.Conclude(*exchange_, dialect_, sink_->Finish());
  }

 private:
  Gateway& gateway_;
  Dialect dialect_;
  std::unique_ptr<Exchange> exchange_;  // The sink may refer to it.
  std::unique_ptr<BodySink> sink_;
};

Gateway::Gateway(const Routes& routes, Authenticate authenticate, access::AuditLog& audit,
                 CatchUp catch_up)
    : authenticate_(std::move(authenticate)), audit_(audit), catch_up_(std::move(catch_up)) {
  for (const Route& route : routes) {
    Check(!IsFor(route, Audience::kUndeclared));
    router_.Add(route.method, route.pattern, {route, route.method + " " + route.pattern},
                route.dialect == Dialect::kIceberg ? http::Plus::kSpace : http::Plus::kItself);
  }
}

std::optional<http::Response> Gateway::Screen(const http::Request& head) {
  if (head.path == "/healthz") return http::JsonResponse(200, R"({"status":"ok"})");
  // `tarn env` sends probes for a cloud's metadata server here. They are no denials to audit.
  if (head.path.starts_with("/computeMetadata/")) return http::Response{.status = 404};
  Exchange exchange{.request = head};
  Admission route = Admit(exchange, /*on_worker=*/false);
  if (!route) return std::move(route).error();
  return (*route)->shortcut && !catch_up_ ? (*route)->shortcut(exchange) : std::nullopt;
}

http::Response Gateway::Serve(const http::Request& request) {
  return ServeWhole({.request = request, .parts = this});
}

bool Gateway::Streams(const http::Request& head) {
  const auto match = router_.Find(head.method, head.path);
  return match && match->route->receive;
}

http::Reception Gateway::Receive(const http::Request& head) {
  auto exchange = std::make_unique<Exchange>(Exchange{.request = head, .parts = this});
  Admission route = Admit(*exchange, /*on_worker=*/true);
  if (!route) return std::unexpected(std::move(route).error().value());
  const Dialect dialect = (*route)->dialect;
  Result<std::unique_ptr<BodySink>> sink = (*route)->receive(*exchange);
  if (!sink) return std::unexpected(Word(*exchange, dialect, std::move(sink).error()));
  return std::make_unique<SinkReceiver>(*this, dialect, std::move(exchange), *std::move(sink));
}

http::Response Gateway::Refuse(const http::Request& head, int status, std::string_view message) {
  AuditDenial({.request = head}, status, message);
  return WordIn(DialectOf(head), status, message);
}

Gateway::Admission Gateway::Admit(Exchange& exchange, bool on_worker) {
  const http::Request& request = exchange.request;
  auto match = router_.Find(request.method, request.path);
  const Dialect dialect = match ? match->route->dialect : DialectOfPath(request.path);
  if (match) {
    exchange.params = std::move(match->params);
    request.notes.route = match->route->name;
  }

  // A stranger is still turned away before its body is read. Metrics matter most in an outage.
  if (catch_up_ && !on_worker && BearerToken(request)) return std::unexpected(std::nullopt);
  if (catch_up_ && on_worker && !catch_up_() && request.path != "/metrics") {
    return std::unexpected(OutOfReach(dialect));
  }

  if (!match || !IsFor(*match->route, Audience::kPublic)) {
    std::optional<Result<access::Principal>> caller =
        authenticate_(BearerToken(request), on_worker);
    if (!caller) return std::unexpected(std::nullopt);
    if (!*caller) return std::unexpected(Word(exchange, dialect, caller->error()));
    exchange.caller = **std::move(caller);
    request.notes.caller = exchange.caller.email;
    if (!exchange.caller.pass.empty() && dialect != Dialect::kStorage) {
      return std::unexpected(
          Word(exchange, dialect,
               {ErrorCode::kForbidden, "A vended token is good only for its table's objects"}));
    }
  }
  if (!match) {
    http::Response response = WordIn(dialect, match.error().status, match.error().message);
    if (response.status == 405) response.headers.emplace_back("Allow", match.error().allow);
    return std::unexpected(std::move(response));
  }
  if (IsFor(*match->route, Audience::kAdministrator)) {
    const Status allowed = access::RequireAdministrator(exchange.caller);
    if (!allowed) return std::unexpected(Word(exchange, dialect, allowed.error()));
  }
  return match->route;
}

http::Response Gateway::ServePart(const Exchange& batch, http::Request part) {
  const Dialect dialect = DialectOf(batch.request);
  const auto refuse = [&](std::string_view cause) { return WordIn(dialect, 400, cause); };
  InheritFrom(batch.request, part);
  if (!http::ApplyMethodOverride(part)) return refuse(http::kBadOverride);
  if (!http::RestoreQuery(part) || !http::Unescape(part.query)) return refuse(http::kBadQuery);
  if (DialectOf(part) != dialect) return refuse("A batch can hold only requests to its own API");
  if (Streams(part)) return refuse("A batch cannot hold an upload");
  http::Response response = ServeWhole({.request = part});
  return response.stream ? refuse("A batch cannot hold a download") : std::move(response);
}

http::Response Gateway::ServeWhole(Exchange exchange) {
  Admission admitted = Admit(exchange, /*on_worker=*/true);
  if (!admitted) return std::move(admitted).error().value();
  const Route& route = **admitted;
  return Conclude(exchange, route.dialect,
                  route.receive ? ReceiveWhole(route, exchange) : route.serve(exchange));
}

Dialect Gateway::DialectOf(const http::Request& request) const {
  const auto match = router_.Find(request.method, request.path);
  return match ? match->route->dialect : DialectOfPath(request.path);
}

http::Response Gateway::Conclude(const Exchange& exchange, Dialect dialect, Reply reply) {
  if (!reply) return Word(exchange, dialect, std::move(reply).error());
  AuditDenial(exchange, reply->status, "");
  return *std::move(reply);
}

http::Response Gateway::Word(const Exchange& exchange, Dialect dialect, Error error) {
  if (!IsRefusal(error.code)) {
    LogError("{} {} failed: {}", exchange.request.method, exchange.request.path, error.message);
    error.message += fmt::format(" (error {} in the server's log)", exchange.request.id);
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

  const auto match = router_.Find(exchange.request.method, exchange.request.path);
  std::string project = match && match->route->project
                            ? match->route->project(exchange)
                            : std::string(ProjectOfPath(exchange.params));
  audit_.Denied({.principal = exchange.caller.email,
                 .project = std::move(project),
                 .action = exchange.request.method,
                 .resource = exchange.request.path,
                 .detail = fmt::format("{} to {}{}{}", status, exchange.request.peer,
                                       message.empty() ? "" : ": ", message)});
}

}  // namespace tarn::api
