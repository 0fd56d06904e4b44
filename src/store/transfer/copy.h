#pragma once

#include <string>
#include <vector>

#include "store/connection.h"
#include "store/sqlite/connection.h"

namespace tarn::store {

struct TableLayout {
  struct Column {
    std::string name;
    bool is_integer = false;
  };

  std::string name;
  std::vector<Column> columns;
  std::string counter;  // The column whose numbers the store gives, if there is one.
};

// Each comes after those that it refers to. Those that only tell of running servers are left out.
Result<std::vector<TableLayout>> ReadLayout(sqlite::Connection& connection);

// Both are in a transaction, and have this layout. No id that `from` has used is given again.
Status CopyTables(const std::vector<TableLayout>& tables, Connection& from, Connection& to);

}  // namespace tarn::store
