#pragma once

#include <string>
#include <vector>

#include "cli/grammar/invocation.h"

namespace tarn::cli {

// `arguments` leaves out the program's name.
Result<Invocation> ParseCommandLine(const std::vector<std::string>& arguments);

}  // namespace tarn::cli
