#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace tarn::vending::s3 {

constexpr std::size_t kMaxDeletedKeys = 1000;  // S3's own limit.

// The keys in the body of a DeleteObjects request. It takes only the plain XML that SDKs write:
// with comments, CDATA, prefixes or a DTD, the store's parser might find other keys than this one.
Result<std::vector<std::string>> ParseDeleteList(std::string_view text);

}  // namespace tarn::vending::s3
