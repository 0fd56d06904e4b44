#pragma once

#include <string_view>

#include "base/result.h"
#include "http/message.h"

namespace tarn::api {

// Errors in the shape of Iceberg's REST protocol, which Tarn's own routes share.

http::Response IcebergError(const Error& error);

// For a refusal by the HTTP layer, which has only a status.
http::Response IcebergError(int status, std::string_view message);

}  // namespace tarn::api
