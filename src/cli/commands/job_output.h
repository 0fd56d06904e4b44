#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "cli/client/admin_client.h"
#include "cli/client/terminal.h"

namespace tarn::cli {

// Follows a driver's output: numbered objects, of which the last may grow.
class JobOutput {
 public:
  // `uri` is the gs:// stem of their names.
  JobOutput(std::string_view uri, AdminClient& client, Terminal& terminal);

  // Prints the whole lines that are new; the `last` time, also an unfinished one.
  Status PrintNews(bool last);

 private:
  // Fails with kNotFound if it is not there yet.
  Result<std::string> ReadPart(std::size_t number);
  void PrintLine(std::string_view line);

  AdminClient& client_;
  Terminal& terminal_;
  std::string stem_;
  std::size_t part_ = 0;
  std::size_t seen_ = 0;  // Of that part's bytes.
  std::string unfinished_;
};

}  // namespace tarn::cli
