#pragma once

#include <vector>

#include "cli/settings/settings.h"
#include "operations/checker.h"

// What `tarn check` can tell without a server.
namespace tarn::cli {

// The files and programs that the settings name.
std::vector<operations::Finding> CheckFiles(const ServeConfig& config);

// What else a server would need in order to start.
std::vector<operations::Finding> CheckStart(const ServeConfig& config);

}  // namespace tarn::cli
