#pragma once

#include <string>

#include "cli/settings.h"

namespace tarn::cli {

// What a server says once it serves at `url`: where it is, and how to connect.
std::string Welcome(const ServeConfig& config, const std::string& url);

}  // namespace tarn::cli
