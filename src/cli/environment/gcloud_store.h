#pragma once

#include <filesystem>
#include <string_view>

#include "base/result.h"

namespace tarn::cli {

// Does to the gcloud configuration in `folder` what `gcloud auth activate-service-account` would
// with the text of a key file. Safe while gcloud runs. A variable could name the file instead, but
// gcloud 588 then crashes when bq asks it for its settings.
Status StoreGcloudKey(const std::filesystem::path& folder, std::string_view email,
                      std::string_view key);

}  // namespace tarn::cli
