#pragma once

#include <cstddef>
#include <string_view>

#include <boost/json/array.hpp>

#include "api/door/route.h"
#include "catalog/listing.h"

namespace tarn::api::rest {

constexpr std::size_t kDefaultPageSize = 1000;
constexpr std::size_t kMaxPageSize = 10'000;

// Without `pageToken` the protocol wants everything at once. An empty one starts paging.
Result<catalog::PageRequest> ReadPage(const http::Request& request);

// `items` under `key`, with the token that follows `listing`.
http::Response PageReply(std::string_view key, boost::json::array items,
                         const catalog::Listing& listing);

}  // namespace tarn::api::rest
