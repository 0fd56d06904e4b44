#include "cli/dropped_commands.h"

#include <ranges>

#include <boost/json/serialize.hpp>
#include <fmt/ranges.h>

#include "base/text.h"
#include "cli/admin_paths.h"
#include "cli/table.h"

namespace tarn::cli {
namespace {

struct DroppedEntry {
  std::int64_t id = 0;
  std::string kind;
  std::string name;
  bool purge = false;
};

Result<std::string> DottedName(const boost::json::value& named) {
  const auto levels = TARN_TRY(Field<std::vector<std::string>>(named, "namespace"));
  const auto name = TARN_TRY(Field<std::string>(named, "name"));
  return fmt::format("{}.{}", fmt::join(levels, "."), name);
}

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
  for (const std::string_view key : {"dropped-by", "dropped", "expires"}) {
    std::string cell = TARN_TRY(Field<std::string>(value, key));
    row.push_back(std::move(cell));
  }
  row.emplace_back(entry.purge ? "purged" : "kept");
  return row;
}

// Newest first.
Result<boost::json::array> AllDropped(const CatalogChoice& catalog, AdminClient& client) {
  boost::json::array all;
  for (std::string query;;) {
    const auto page =
        TARN_TRY(client.Call("GET", CatalogPath(catalog, client) + "/dropped" + query));
    for (const boost::json::value& each : TARN_TRY(Field<JsonArray>(page, "dropped")))
      all.push_back(each);
    const Result<std::int64_t> next = Field<std::int64_t>(page, "next");
    if (!next) return all;
    query = fmt::format("?from={}", *next);
  }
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

Result<std::string> Execute(const ListDropped& command, AdminClient& client) {
  const boost::json::array all = TARN_TRY(AllDropped(command.catalog, client));
  if (command.json) return boost::json::serialize(boost::json::object{{"dropped", all}}) + "\n";
  const std::vector<Row> rows = TARN_TRY(ReadEach(JsonArray(all), DroppedRow));
  return FormatTable({"ID", "NAME", "KIND", "BY", "DROPPED", "UNTIL", "THEN FILES ARE"}, rows);
}

Result<std::string> Execute(const RestoreDropped& command, AdminClient& client) {
  const DroppedEntry entry = TARN_TRY(ChooseDropped(command, client)).front();
  boost::json::object body;
  if (!command.as.empty()) {
    auto parts = Split(command.as, '.') | std::ranges::to<std::vector<std::string>>();
    body["name"] = parts.back();
    parts.pop_back();
    body["namespace"] = ToJson(parts);
  }
  const auto reply =
      TARN_TRY(client.Call("POST", DroppedPath(command.catalog, entry, client) + "/restore", body));
  return fmt::format("Restored {} {}\n", entry.kind, Printable(TARN_TRY(DottedName(reply))));
}

Status Execute(const ForgetDropped& command, AdminClient& client, const Printer& print) {
  if (!command.all && command.name.empty()) return Invalid("Name what to forget, or give --all");
  for (const DroppedEntry& entry : TARN_TRY(ChooseDropped(command, client))) {
    TARN_TRY(client.Call("DELETE", DroppedPath(command.catalog, entry, client)));
    print(fmt::format("Forgot {} {}{}\n", entry.kind, Printable(entry.name),
                      entry.purge ? ", and began its purge" : ""));
  }
  return {};
}

}  // namespace tarn::cli
