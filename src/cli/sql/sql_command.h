#pragma once

#include <optional>
#include <string>

#include "cli/sql/query.h"

namespace tarn::cli {

struct RunSql : QueryPlace {
  std::optional<std::string> text;
  std::optional<std::string> file;
  bool csv = false;
};

// Without a text or a file it reads the input: all of it as one script, or at a terminal one
// statement after another.
Status Execute(const RunSql& command, AdminClient& client, Terminal& terminal);

}  // namespace tarn::cli
