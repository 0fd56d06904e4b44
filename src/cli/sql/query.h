#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cli/client/admin_client.h"
#include "cli/client/terminal.h"

namespace tarn::cli {

struct QueryPlace {
  std::optional<std::string> project;
  std::optional<std::string> dataset;  // For tables that name none.
};

// Takes one of BigQuery's replies for a job that is complete.
using PageReader = std::function<Status(const boost::json::value& page)>;

// Runs GoogleSQL, and hands over each page of its result; there is at least one. SIGINT cancels the
// job, and is noted at the terminal.
Status RunQuery(const std::string& sql, const QueryPlace& place, AdminClient& client,
                Terminal& terminal, const PageReader& read);

// Whether it ends inside a block, a string or a comment. Nothing is run.
bool IsUnfinished(const std::string& sql, const QueryPlace& place, AdminClient& client);

// The line of `sql` that the `at [LINE:COLUMN]` of an error names, with a mark under the column.
// Empty if it names none.
std::string PointAtError(std::string_view sql, const std::string& message);

}  // namespace tarn::cli
