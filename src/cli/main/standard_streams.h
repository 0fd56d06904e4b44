#pragma once

#include "cli/client/terminal.h"

namespace tarn::cli {

// The process's own. At a terminal, lines can be edited and recalled.
Streams StandardStreams();

}  // namespace tarn::cli
