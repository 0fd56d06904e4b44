#include "api/door/json.h"

#include <boost/json/serialize.hpp>

#include "base/json/parse.h"

namespace tarn::api {

Result<JsonBody> JsonBody::Of(const Exchange& exchange) {
  boost::json::value value = TARN_TRY(ParseJson(exchange.request.body));
  TARN_TRY(FromJson<JsonObject>(value, "The request's body"));
  return JsonBody(std::move(value));
}

http::Response JsonReply(const boost::json::object& body, int status) {
  return http::JsonResponse(status, boost::json::serialize(body));
}

}  // namespace tarn::api
