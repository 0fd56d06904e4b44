#pragma once

#include "cli/client/server_choice.h"
#include "cli/client/terminal.h"

namespace tarn::cli {

struct CheckCommand {};

// Says what to fix in the settings of `tarn serve`, the store and the storage, and fails if there
// is anything. It changes nothing. A server that runs is asked about its catalogs and their tables.
Status RunCheck(const GivenSettings& flags, const ServerChoice& choice, Terminal& terminal);

}  // namespace tarn::cli
