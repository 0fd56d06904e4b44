#include "store/search.h"

#include "base/text.h"

namespace tarn::store {
namespace {

constexpr std::string_view kLikeEscape = "!";

std::string PatternOf(const NameQuery& query) {
  std::string pattern;
  for (const char c : FoldCase(query.part)) {
    if (c == '%' || c == '_' || c == kLikeEscape.front()) pattern += kLikeEscape;
    pattern += c;
  }
  return query.is_whole ? pattern : "%" + pattern + "%";
}

NamespaceRecord ReadFoundNamespace(const Row& row) {
  return {.id = row.As<NamespaceId>(0), .name = row.Text(1)};
}

EntryRecord ReadFoundEntry(const Row& row) {
  return {.id = row.As<EntryId>(0),
          .namespace_id = row.As<NamespaceId>(1),
          .kind = row.As<EntryKind>(2),
          .name = row.Text(3),
          .metadata_location = row.Text(4)};
}

}  // namespace

// A unary plus keeps SQLite to the order of ids, so that a page costs no sort of the whole catalog.

Result<std::vector<NamespaceRecord>> SearchNamespaces(Transaction& tx, const NameQuery& query) {
  return tx.All(ReadFoundNamespace,
                "SELECT id, name FROM namespaces WHERE +catalog_id = ?1 AND id > ?2 "
                "AND folded LIKE ?3 ESCAPE ?4 ORDER BY id LIMIT ?5",
                query.catalog, query.after, PatternOf(query), kLikeEscape, query.limit);
}

Result<std::vector<EntryRecord>> SearchEntries(Transaction& tx, const NameQuery& query) {
  return tx.All(ReadFoundEntry,
                "SELECT e.id, e.namespace_id, e.kind, e.name, e.metadata_location "
                "FROM entries e JOIN namespaces n ON n.id = +e.namespace_id "
                "WHERE +n.catalog_id = ?1 AND e.id > ?2 AND e.folded LIKE ?3 ESCAPE ?4 "
                "ORDER BY e.id LIMIT ?5",
                query.catalog, query.after, PatternOf(query), kLikeEscape, query.limit);
}

}  // namespace tarn::store
