#pragma once

#include <string>

#include "cli/client/terminal.h"

namespace tarn::cli {

// Prints the pages of one query's result: as a table, as CSV, or with --json an object a row.
class ResultPrinter {
 public:
  ResultPrinter(Terminal& terminal, bool csv) : terminal_(terminal), csv_(csv) {}

  Status operator()(const boost::json::value& page);

 private:
  void PrintOutcome(const boost::json::value& page);

  Terminal& terminal_;
  bool csv_;
  bool has_heading_ = false;
};

}  // namespace tarn::cli
