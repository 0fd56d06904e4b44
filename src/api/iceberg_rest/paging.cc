#include "api/iceberg_rest/paging.h"

#include <algorithm>

#include "api/door/json.h"
#include "base/crypto.h"
#include "base/text.h"

namespace tarn::api::rest {

Result<catalog::PageRequest> ReadPage(const http::Request& request) {
  const std::optional<std::string> size_text = request.Query("pageSize");
  const std::size_t size =
      size_text ? ParseInteger<std::size_t>(*size_text).value_or(0) : kDefaultPageSize;
  if (size == 0) return Invalid("pageSize must be a positive integer");

  const std::optional<std::string> token = request.Query("pageToken");
  if (!token) return catalog::PageRequest();
  // The token is the last name sent, so changes between pages never skip or repeat another.
  std::optional<std::string> after = Unhex(*token);
  if (!after) return Invalid("pageToken is not one that this server gave");
  return catalog::PageRequest{.after = *std::move(after), .size = std::min(size, kMaxPageSize)};
}

http::Response PageReply(std::string_view key, boost::json::array items,
                         const catalog::Listing& listing) {
  boost::json::object reply;
  reply[key] = std::move(items);
  reply["next-page-token"] = nullptr;
  if (listing.more) reply["next-page-token"] = Hex(listing.names.back());
  return JsonReply(reply);
}

}  // namespace tarn::api::rest
