#pragma once

#include <span>

#include "cli/settings/settings.h"

namespace tarn::cli {

// The settings that concern Spark and Flink jobs.
std::span<const Setting> JobSettings();

}  // namespace tarn::cli
