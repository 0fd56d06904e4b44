#include "cli/table.h"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "base/text.h"

namespace tarn::cli {
namespace {

// A longer cell sticks out, and does not pad every other line.
constexpr std::size_t kMaxColumnWidth = 100;

}  // namespace

std::string FormatTable(const Row& heading, std::span<const Row> rows) {
  std::vector<Row> lines{heading};
  for (const Row& row : rows) {
    std::ranges::transform(row, std::back_inserter(lines.emplace_back()), Printable);
  }
  std::vector<std::size_t> widths(heading.size());
  for (const Row& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (line[i].size() <= kMaxColumnWidth) widths[i] = std::max(widths[i], line[i].size());
    }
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
