#pragma once

#include <chrono>
#include <filesystem>
#include <string_view>

#include "access/identity/options.h"
#include "base/result.h"

// The values that people type to configure access.
namespace tarn::cli {

constexpr std::chrono::hours kMinAuditRetention{1};

Result<std::chrono::seconds> ParseTokenLifetime(std::string_view text);
Result<std::chrono::milliseconds> ParseAuditRetention(std::string_view text);

// issuer=URL audience=AUDIENCE [principal-claim=NAME] [groups-claim=NAME], in any order.
Result<access::OidcProvider> ParseOidcProvider(std::string_view text,
                                               const std::filesystem::path& base = {});

}  // namespace tarn::cli
