#pragma once

#include "cli/importing/import_run.h"

namespace tarn::cli {

// Has the server search the command's folder and all beneath it, and names what it finds after the
// folders on the way.
Status ImportFolder(const Import& command, ImportRun& run);

}  // namespace tarn::cli
