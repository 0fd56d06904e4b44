#pragma once

#include "base/result.h"
#include "cli/program.h"
#include "cli/settings/settings.h"

namespace tarn::cli {

// Serves until SIGTERM or SIGINT, then drains. With TLS, SIGHUP reloads the certificate. Call it
// before any other thread starts: one that does not block those signals would take them.
Status Serve(const ServeConfig& config, const Wiring& wiring);

}  // namespace tarn::cli
