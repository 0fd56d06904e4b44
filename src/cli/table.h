#pragma once

#include <span>
#include <string>
#include <vector>

namespace tarn::cli {

using Row = std::vector<std::string>;

// Aligned columns, a line for each row. Every row is as long as the heading. Control characters
// are written as escapes.
std::string FormatTable(const Row& heading, std::span<const Row> rows);

}  // namespace tarn::cli
