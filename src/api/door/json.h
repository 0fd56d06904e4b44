#pragma once

#include <boost/json/value.hpp>

#include "api/door/route.h"
#include "base/json/object.h"

namespace tarn::api {

// A request's body, which must be a JSON object. Views of its fields last as long as it does.
class JsonBody {
 public:
  static Result<JsonBody> Of(const Exchange& exchange);

  JsonObject fields() const { return JsonObject(value_.get_object()); }

 private:
  explicit JsonBody(boost::json::value value) : value_(std::move(value)) {}

  boost::json::value value_;
};

http::Response JsonReply(const boost::json::object& body, int status = 200);

inline http::Response NoContent() { return {.status = 204}; }

}  // namespace tarn::api
