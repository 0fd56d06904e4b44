#include "store/transfer/copy.h"

#include <algorithm>
#include <deque>
#include <ranges>

#include <fmt/ranges.h>

namespace tarn::store {
namespace {

constexpr std::size_t kRowsPerInsert = 100;
constexpr std::size_t kBytesPerInsert = 8 << 20;

TableLayout::Column ReadColumn(const Row& row) {
  return {.name = row.Text(0), .is_integer = row.Text(1) == "INTEGER"};
}

Status AddTable(sqlite::Connection& connection, const std::string& name,
                std::vector<TableLayout>& tables) {
  if (std::ranges::contains(tables, name, &TableLayout::name)) return {};
  for (const std::string& parent : TARN_TRY(connection.All(
           FirstText, R"(SELECT "table" FROM pragma_foreign_key_list(?1) WHERE "table" <> ?1)",
           name))) {
    TARN_TRY(AddTable(connection, parent, tables));
  }
  TableLayout table{.name = name};
  table.columns =
      TARN_TRY(connection.All(ReadColumn, "SELECT name, type FROM pragma_table_info(?1)", name));
  table.counter = TARN_TRY(connection.One(FirstText,
                                          "SELECT name FROM pragma_table_info(?1) WHERE type = "
                                          "'INTEGER' AND pk = 1 AND (SELECT max(pk) FROM "
                                          "pragma_table_info(?1)) = 1",
                                          name))
                      .value_or("");
  tables.push_back(std::move(table));
  return {};
}

// Inserts rows many at a time, since each statement may cross a network.
class Inserter {
 public:
  Inserter(const TableLayout& table, Connection& to) : table_(table), to_(to) {}

  std::string Columns() const {
    return fmt::format(
        "{}", fmt::join(table_.columns | std::views::transform(&TableLayout::Column::name), ", "));
  }

  Status Add(const Row& row) {
    for (int column = 0; const TableLayout::Column& each : table_.columns) {
      if (row.IsNull(column)) {
        values_.emplace_back();
      } else if (each.is_integer) {
        values_.emplace_back(row.Integer(column));
      } else {
        values_.emplace_back(texts_.emplace_back(row.Text(column)));
        bytes_ += texts_.back().size();
      }
      ++column;
    }
    const bool is_full = values_.size() == kRowsPerInsert * table_.columns.size();
    return is_full || bytes_ > kBytesPerInsert ? Flush() : Status();
  }

  Status Flush() {
    if (values_.empty()) return {};
    std::string sql = fmt::format("INSERT INTO {} ({}) VALUES (?1", table_.name, Columns());
    for (std::size_t i = 1; i < values_.size(); ++i) {
      sql += fmt::format("{}?{}", i % table_.columns.size() == 0 ? "), (" : ", ", i + 1);
    }
    TARN_TRY(to_.Run(sql + ")", values_, nullptr));
    values_.clear();
    texts_.clear();
    bytes_ = 0;
    return {};
  }

 private:
  const TableLayout& table_;
  Connection& to_;
  std::vector<Parameter::Value> values_;
  std::deque<std::string> texts_;
  std::size_t bytes_ = 0;
};

Status CopyTable(const TableLayout& table, Connection& from, Connection& to) {
  Inserter inserter(table, to);
  Status added;
  TARN_TRY(from.Run(fmt::format("SELECT {} FROM {}", inserter.Columns(), table.name), {},
                    [&](const Row& row) {
                      if (added) added = inserter.Add(row);
                    }));
  TARN_TRY(added.and_then([&] { return inserter.Flush(); }));
  if (table.counter.empty()) return {};
  return to.SetCounter(table.name, table.counter,
                       TARN_TRY(from.Counter(table.name, table.counter)));
}

}  // namespace

Result<std::vector<TableLayout>> ReadLayout(sqlite::Connection& connection) {
  std::vector<TableLayout> tables;
  for (const std::string& name : TARN_TRY(connection.All(
           FirstText,
           "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND "
           "name NOT IN ('servers', 'leases')"))) {
    TARN_TRY(AddTable(connection, name, tables));
  }
  return tables;
}

Status CopyTables(const std::vector<TableLayout>& tables, Connection& from, Connection& to) {
  for (const TableLayout& table : tables) TARN_TRY(CopyTable(table, from, to));
  return {};
}

}  // namespace tarn::store
