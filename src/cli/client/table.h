#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/client/terminal.h"

namespace tarn::cli {

using Row = std::vector<std::string>;

// Aligned columns, a line for each row. Every row is as long as the heading. Control characters
// are written as escapes.
std::string FormatTable(const Row& heading, std::span<const Row> rows);

// A line for each name and value, leaving out those without one.
std::string FormatFacts(std::span<const Row> facts);

// What a JSON pointer such as `/status/state` leads to: a string as it is, nothing as an empty one.
std::string CellAt(const boost::json::value& value, std::string_view pointer);
Row CellsAt(const boost::json::value& value, std::initializer_list<std::string_view> pointers);

// A reply, and a table of the array that is its member `key`. A column is a heading and a pointer.
using Columns = std::initializer_list<std::pair<std::string_view, std::string_view>>;
Result<Answer> Tabulate(const boost::json::value& reply, std::string_view key, Columns columns);

}  // namespace tarn::cli
