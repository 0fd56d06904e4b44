#pragma once

#include <cstdint>
#include <string_view>

#include "base/result.h"
#include "http/message.h"

namespace tarn::api {

// Errors in the shape of Google's JSON APIs.

http::Response GoogleError(const Error& error);

// For a refusal by the HTTP layer, which has only a status.
http::Response GoogleError(int status, std::string_view message);

// BigQuery and Cloud Storage add a list of errors, on whose `reason` their clients branch.
enum class ReasonedApi : std::uint8_t { kBigQuery, kStorage };

http::Response GoogleError(ReasonedApi api, const Error& error);
http::Response GoogleError(ReasonedApi api, int status, std::string_view message);

}  // namespace tarn::api
