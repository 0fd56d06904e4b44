#pragma once

#include <string>

#include "cli/settings/settings.h"

namespace tarn::cli {

// What a server says once it serves at `url`: where it is, and how to connect.
std::string Welcome(const ServeConfig& config, const std::string& url, bool at_terminal);

}  // namespace tarn::cli
