#pragma once

#include <optional>

#include "api/iceberg_rest/request.h"

namespace tarn::api::rest {

// The operations that tables and views have in common. The request says which is meant.

Reply ListEntries(const Request& request);
Reply CreateEntry(const Request& request);
Reply RegisterEntry(const Request& request);
Reply LoadEntry(const Request& request);
std::optional<http::Response> LoadCached(const Request& request);
Reply EntryExists(const Request& request);
Reply CommitEntry(const Request& request);
Reply DropEntry(const Request& request);
Reply RenameEntry(const Request& request);

}  // namespace tarn::api::rest
