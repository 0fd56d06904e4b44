#include "store/marks.h"

namespace tarn::store {

Result<std::optional<std::string>> FindMark(Transaction& tx, std::string_view name) {
  return tx.One(FirstText, "SELECT value FROM marks WHERE name = ?1", name);
}

Status PutMark(Transaction& tx, std::string_view name, std::string_view value) {
  return tx.Execute(
      "INSERT INTO marks (name, value) VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET value = ?2",
      name, value);
}

}  // namespace tarn::store
