#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "api/door/json.h"
#include "buckets/visit.h"

// Reads what many of Cloud Storage's methods take from the path, the query and the headers.

namespace tarn::api::gcs {

// Fails with kUnsupported if the request asks for a feature that Tarn lacks.
Status RefuseUnsupportedOptions(const http::Request& request);

bool IsTrue(const http::Request& request, std::string_view parameter);
Result<std::string> RequiredParameter(const http::Request& request, std::string_view parameter);

// From `pageToken`: the least name of the page.
Result<std::string> PageStart(const http::Request& request);

// From `maxResults`: 1 to buckets::kMaxListingSize.
Result<std::size_t> PageSize(const http::Request& request);

// From `ifGenerationMatch` and its kin, and the If-Match header.
Result<buckets::Conditions> ConditionsOf(const http::Request& request);

// The path's object, with the request's generation and conditions.
Result<buckets::Selector> SelectorOf(const Exchange& exchange);

// The same for a method that reads, whose NotMatch conditions are left to IsUnchanged.
Result<buckets::Selector> ReadingSelectorOf(const Exchange& exchange);

// Whether the client has said that it has this version, and so gets 304.
bool IsUnchanged(const http::Request& request, const buckets::ObjectRecord& object);

// The path's object as the source of a copy, with `sourceGeneration` and the ifSource conditions.
Result<buckets::Selector> SourceOf(const Exchange& exchange);

// It names both numbers, so that If-Match is two of the core's conditions.
std::string Etag(std::int64_t generation, std::int64_t metageneration);

}  // namespace tarn::api::gcs
