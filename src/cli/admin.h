#pragma once

#include <filesystem>

#include "base/result.h"
#include "cli/command.h"

namespace tarn::cli {

// Has the server that runs on `data_dir` carry out `command`, and prints the outcome.
Status RunAdminCommand(const AdminCommand& command, const std::filesystem::path& data_dir,
                       const Printer& print);

}  // namespace tarn::cli
