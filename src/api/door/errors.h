#pragma once

#include <string_view>

#include "base/bytes.h"
#include "base/result.h"
#include "http/message.h"

namespace tarn::api {

// A message may quote the request, which may be huge.
constexpr std::size_t kMaxMessageBytes = 8 * kKiB;

// Errors in the shape of Iceberg's REST protocol, which Tarn's own routes share.

http::Response IcebergError(const Error& error);

// For a refusal by the HTTP layer, which has only a status.
http::Response IcebergError(int status, std::string_view message);

}  // namespace tarn::api
