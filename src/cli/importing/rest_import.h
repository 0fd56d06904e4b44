#pragma once

#include "cli/importing/import_run.h"

namespace tarn::cli {

// Walks the REST catalog at the command's URL, which it only reads.
Status ImportRestCatalog(const Import& command, ImportRun& run);

}  // namespace tarn::cli
