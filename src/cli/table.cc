#include "cli/table.h"

#include <algorithm>

#include <fmt/format.h>

namespace tarn::cli {

std::string FormatTable(const Row& heading, std::span<const Row> rows) {
  std::vector<Row> lines{heading};
  lines.append_range(rows);
  std::vector<std::size_t> widths(heading.size());
  for (const Row& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  }
  std::string text;
  for (const Row& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i)
      text += fmt::format("{:{}}  ", line[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace tarn::cli
