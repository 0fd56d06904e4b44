#include "store/locations.h"

#include "base/text.h"

namespace tarn::store {
namespace {

Claimant ReadClaimant(const Row& row) {
  return {.entry = row.As<EntryId>(0),
          .catalog = row.As<CatalogId>(1),
          .space = row.As<NamespaceId>(2)};
}

}  // namespace

Status ClaimLocation(Transaction& tx, EntryId entry, std::string_view location) {
  return tx.Execute(
      "INSERT INTO locations (location, entry_id) VALUES (?1, ?2) ON CONFLICT DO NOTHING", location,
      entry);
}

Result<std::vector<std::string>> LocationsOf(Transaction& tx, EntryId entry) {
  return tx.All(FirstText, "SELECT location FROM locations WHERE entry_id = ?1", entry);
}

Result<std::vector<Claimant>> ClaimantsOf(Transaction& tx, std::string_view location) {
  return tx.All(
      ReadClaimant,
      "SELECT e.id, n.catalog_id, n.id FROM locations l JOIN entries e ON e.id = l.entry_id "
      "JOIN namespaces n ON n.id = e.namespace_id WHERE l.location = ?1",
      location);
}

Result<std::vector<std::string>> LocationsInside(Transaction& tx, const Location& folder,
                                                 std::int64_t limit) {
  std::string stem = folder.uri();
  if (stem.ends_with('/')) stem.pop_back();
  // `0` is the character after the slash. PostgreSQL has only the locations' starts in order.
  constexpr std::string_view kIsInside =
      "location > ?1 AND location < ?2 "
      "AND substr(location, 1, 2000) BETWEEN substr(?1, 1, 2000) AND substr(?2, 1, 2000)";
  return tx.All(FirstText,
                fmt::format("SELECT location FROM locations WHERE {0} UNION SELECT location FROM "
                            "dropped_locations l WHERE {0} AND (SELECT purge FROM dropped WHERE "
                            "entry_id = l.entry_id) = 1 ORDER BY location LIMIT ?3",
                            kIsInside),
                stem + '/', stem + '0', limit);
}

Result<std::vector<Claimant>> RegistrationsOf(Transaction& tx, std::string_view uuid) {
  return tx.All(ReadClaimant,
                "SELECT e.id, n.catalog_id, n.id FROM entries e "
                "JOIN namespaces n ON n.id = e.namespace_id WHERE e.uuid = ?1",
                FoldCase(uuid));
}

}  // namespace tarn::store
