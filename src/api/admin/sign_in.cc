#include "api/admin/admin_route.h"
#include "api/admin/routes.h"
#include "api/door/json.h"

namespace tarn::api::admin {
namespace {

using access::SingleSignOn;

Reply BeginSignIn(SingleSignOn& single_sign_on, const Exchange& exchange) {
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const std::string issuer = TARN_TRY(body.fields().Required<std::string>("issuer"));
  const std::string back = TARN_TRY(body.fields().Required<std::string>("redirect-uri"));
  const SingleSignOn::Departure departure = TARN_TRY(single_sign_on.Begin(issuer, back));
  return JsonReply(
      {{"url", departure.url}, {"state", departure.state}, {"verifier", departure.verifier}});
}

Reply FinishSignIn(SingleSignOn& single_sign_on, const Exchange& exchange) {
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const std::string issuer = TARN_TRY(body.fields().Required<std::string>("issuer"));
  SingleSignOn::Arrival arrival;
  arrival.code = TARN_TRY(body.fields().Required<std::string>("code"));
  arrival.verifier = TARN_TRY(body.fields().Required<std::string>("verifier"));
  arrival.redirect_uri = TARN_TRY(body.fields().Required<std::string>("redirect-uri"));
  const std::string token = TARN_TRY(single_sign_on.Finish(issuer, arrival));
  return JsonReply({{"token", token}});
}

}  // namespace

Routes SignInRoutes(SingleSignOn& single_sign_on, bool required) {
  http::Response ways =
      JsonReply({{"required", required}, {"issuers", ToJson(single_sign_on.Issuers())}});
  return {{.method = "GET",
           .pattern = "/admin/v1/sign-in",
           .needs = Audience::kPublic,
           .serve = [ways = std::move(ways)](const Exchange& /*exchange*/) { return ways; }},
          AdminRoute("POST", "/sign-in/begin", BeginSignIn, single_sign_on, Audience::kPublic),
          AdminRoute("POST", "/sign-in/finish", FinishSignIn, single_sign_on, Audience::kPublic)};
}

}  // namespace tarn::api::admin
