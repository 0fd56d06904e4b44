#include "cli/commands/dropped_commands.h"

#include "base/text.h"
#include "cli/client/admin_paths.h"
#include "cli/client/table.h"

namespace tarn::cli {
namespace {

struct DroppedEntry {
  std::int64_t id = 0;
  std::string kind;
  std::string name;
  bool purge = false;
};

Result<DroppedEntry> ReadDroppedEntry(const boost::json::value& value) {
  DroppedEntry entry;
  entry.id = TARN_TRY(Field<std::int64_t>(value, "id"));
  entry.kind = TARN_TRY(Field<std::string>(value, "kind"));
  entry.name = TARN_TRY(DottedName(value));
  entry.purge = TARN_TRY(Field<bool>(value, "purge"));
  return entry;
}

Result<Row> DroppedRow(const boost::json::value& value) {
  const DroppedEntry entry = TARN_TRY(ReadDroppedEntry(value));
  Row row{std::to_string(entry.id), entry.name, entry.kind};
  row.append_range(CellsAt(value, {"/dropped-by", "/dropped", "/expires"}));
  row.emplace_back(entry.purge ? "purged" : "kept");
  return row;
}

// Newest first.
Result<boost::json::array> AllDropped(const CatalogChoice& catalog, AdminClient& client) {
  return client.List(CatalogPath(catalog, client) + "/dropped", "dropped", kOwnPaging);
}

// Without a name, all of them.
Result<std::vector<DroppedEntry>> ChooseDropped(const DroppedChoice& choice, AdminClient& client) {
  const boost::json::array all = TARN_TRY(AllDropped(choice.catalog, client));
  std::vector<DroppedEntry> entries = TARN_TRY(ReadEach(JsonArray(all), ReadDroppedEntry));
  if (choice.name.empty()) return entries;
  std::erase_if(entries, [&](const DroppedEntry& entry) {
    return entry.name != choice.name || (choice.id && choice.id != entry.id);
  });
  if (!entries.empty()) return entries;
  return Invalid("No such {} can be restored; `tarn dropped list` shows what can",
                 Printable(choice.name));
}

std::string DroppedPath(const CatalogChoice& catalog, const DroppedEntry& entry,
                        const AdminClient& client) {
  return fmt::format("{}/dropped/{}", CatalogPath(catalog, client), entry.id);
}

}  // namespace

Result<Answer> Execute(const ListDropped& command, AdminClient& client) {
  const boost::json::array all = TARN_TRY(AllDropped(command.catalog, client));
  const std::vector<Row> rows = TARN_TRY(ReadEach(JsonArray(all), DroppedRow));
  return Answer{
      FormatTable({"ID", "NAME", "KIND", "BY", "DROPPED", "UNTIL", "THEN FILES ARE"}, rows),
      boost::json::object{{"dropped", all}}};
}

Result<Answer> Execute(const RestoreDropped& command, AdminClient& client) {
  const DroppedEntry entry = TARN_TRY(ChooseDropped(command, client)).front();
  const boost::json::object body =
      command.as.empty() ? boost::json::object() : IdentifierOf(command.as);
  const auto reply =
      TARN_TRY(client.Call("POST", DroppedPath(command.catalog, entry, client) + "/restore", body));
  const std::string name = TARN_TRY(DottedName(reply));
  return Answer{fmt::format("Restored {} {}\n", entry.kind, Printable(name)), reply};
}

Status Execute(const ForgetDropped& command, AdminClient& client, Terminal& terminal) {
  if (!command.all && command.name.empty()) return Invalid("Name what to forget, or give --all");
  for (const DroppedEntry& entry : TARN_TRY(ChooseDropped(command, client))) {
    TARN_TRY(client.Call("DELETE", DroppedPath(command.catalog, entry, client)));
    terminal.Show({fmt::format("Forgot {} {}{}\n", entry.kind, Printable(entry.name),
                               entry.purge ? ", and began its purge" : ""),
                   boost::json::object{{"id", entry.id}, {"name", entry.name}}});
  }
  return {};
}

}  // namespace tarn::cli
