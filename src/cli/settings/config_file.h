#pragma once

#include <filesystem>

#include "base/result.h"
#include "cli/settings/settings.h"

namespace tarn::cli {

// Reads a TOML file of settings. An unknown key or a value of the wrong type is refused, by name
// and line.
Result<GivenSettings> ReadConfigFile(const std::filesystem::path& path);

}  // namespace tarn::cli
