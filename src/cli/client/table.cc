#include "cli/client/table.h"

#include <algorithm>
#include <iterator>

#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include "base/text.h"
#include "cli/client/admin_client.h"

namespace tarn::cli {
namespace {

// A longer cell sticks out, and does not pad every other line.
constexpr std::size_t kMaxColumnWidth = 100;

}  // namespace

std::string FormatTable(const Row& heading, std::span<const Row> rows) {
  std::vector<Row> lines(1);
  std::ranges::transform(heading, std::back_inserter(lines.front()), Printable);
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

std::string FormatFacts(std::span<const Row> facts) {
  std::vector<Row> known;
  std::ranges::copy_if(facts, std::back_inserter(known),
                       [](const Row& fact) { return !fact.back().empty(); });
  return known.empty() ? "" : FormatTable(known.front(), std::span(known).subspan(1));
}

std::string CellAt(const boost::json::value& value, std::string_view pointer) {
  boost::system::error_code absent;
  const boost::json::value* found = value.find_pointer(pointer, absent);
  if (found == nullptr || found->is_null()) return "";
  return found->is_string() ? std::string(found->get_string()) : boost::json::serialize(*found);
}

Row CellsAt(const boost::json::value& value, std::initializer_list<std::string_view> pointers) {
  Row row;
  for (const std::string_view pointer : pointers) row.push_back(CellAt(value, pointer));
  return row;
}

Result<Answer> Tabulate(const boost::json::value& reply, std::string_view key, Columns columns) {
  Row heading;
  for (const auto& [title, pointer] : columns) heading.emplace_back(title);
  std::vector<Row> rows;
  for (const boost::json::value& item : TARN_TRY(Field<JsonArray>(reply, key))) {
    Row& row = rows.emplace_back();
    for (const auto& [title, pointer] : columns) row.push_back(CellAt(item, pointer));
  }
  return Answer{FormatTable(heading, rows), reply};
}

}  // namespace tarn::cli
