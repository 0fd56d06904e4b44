#include "api/gateway.h"

#include <utility>

#include "api/door/errors.h"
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

http::Response ErrorResponse(const http::Request& request, Error error) {
  if (!IsRefusal(error.code)) {
    const std::string id = NewUuid();
    LogError("{} {} failed ({}): {}", request.method, request.path, id, error.message);
    error.message += fmt::format(" (error {} in the server's log)", id);
  }
  http::Response response = IcebergError(error);
  if (response.status == 401) response.headers.push_back({"WWW-Authenticate", "Bearer"});
  if (response.status == 503) response.headers.push_back({"Retry-After", "1"});
  return response;
}

}  // namespace

Gateway::Gateway(const Routes& routes, Authenticate authenticate)
    : authenticate_(std::move(authenticate)) {
  for (const Route& route : routes) router_.Add(route.method, route.pattern, route);
}

std::optional<http::Response> Gateway::Screen(const http::Request& head) {
  if (head.path == "/healthz") return http::JsonResponse(200, R"({"status":"ok"})");
  auto admitted = Admit(head);
  if (!admitted) return std::move(admitted).error();
  return admitted->route.shortcut ? admitted->route.shortcut(admitted->exchange) : std::nullopt;
}

http::Response Gateway::Serve(const http::Request& request) {
  auto admitted = Admit(request);
  if (!admitted) return std::move(admitted).error();
  Reply reply = admitted->route.serve(admitted->exchange);
  return reply ? *std::move(reply) : ErrorResponse(request, std::move(reply).error());
}

http::Response Gateway::Refuse(const http::Request& /*head*/, int status,
                               std::string_view message) {
  return IcebergError(status, message);
}

std::expected<Gateway::Admitted, http::Response> Gateway::Admit(
    const http::Request& request) const {
  Result<access::Principal> caller = authenticate_(BearerToken(request));
  if (!caller) return std::unexpected(ErrorResponse(request, std::move(caller).error()));
  auto match = router_.Find(request.method, request.path);
  if (!match) {
    http::Response response = IcebergError(match.error().status, match.error().message);
    if (response.status == 405) response.headers.push_back({"Allow", match.error().allow});
    return std::unexpected(std::move(response));
  }
  return Admitted{
      .route = *match->route,
      .exchange = {
          .request = request, .params = std::move(match->params), .caller = *std::move(caller)}};
}

}  // namespace tarn::api
