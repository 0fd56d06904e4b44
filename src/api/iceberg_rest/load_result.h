#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "catalog/entry.h"
#include "http/message.h"

namespace tarn::api::rest {

// The protocol's LoadTableResult and LoadViewResult, sent from an entry's cached bytes. What takes
// work, leaving snapshots out or compressing, is done once for each version.

enum class Snapshots : std::uint8_t { kAll, kRefs };

// Answers a GET with 304 if the request's If-None-Match names this result.
http::Response LoadResult(const http::Request& request, const catalog::Entry& entry,
                          Snapshots snapshots = Snapshots::kAll);

// The same, but empty if that would take work.
std::optional<http::Response> ReadyLoadResult(const http::Request& request,
                                              const catalog::Entry& entry, Snapshots snapshots);

// With what DelegationFor gave. That is for one caller and does not last, so unless it is empty the
// result has no ETag and is never a 304.
http::Response LoadResult(const http::Request& request, const catalog::Entry& entry,
                          Snapshots snapshots, std::string_view delegation);

// For a table that is staged, and so has no metadata file.
http::Response StagedResult(const catalog::Metadata& metadata, std::string_view delegation);

}  // namespace tarn::api::rest
