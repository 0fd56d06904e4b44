#pragma once

#include <string>
#include <string_view>

#include "base/crypto.h"
#include "base/result.h"

namespace tarn::access {

// Google's clients decode an etag as base64 and encode it again, which these digits survive.
inline std::string NewEtag() { return Hex(RandomBytes(8)); }

// A caller who gives no etag overwrites blindly, as on Google's service.
inline Status RequireEtag(std::string_view given, std::string_view current) {
  if (given.empty() || given == current) return {};
  return Fail(ErrorCode::kCommitConflict,
              "There were concurrent changes: the etag is stale. Read again, and retry");
}

}  // namespace tarn::access
