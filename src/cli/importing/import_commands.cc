#include "cli/importing/import_commands.h"

#include "base/text.h"
#include "cli/client/admin_paths.h"
#include "cli/client/table.h"
#include "cli/importing/folder_import.h"
#include "cli/importing/import_run.h"
#include "cli/importing/rest_import.h"

namespace tarn::cli {
namespace {

std::string ImportsPath(const CatalogChoice& choice, const AdminClient& client) {
  return CatalogPath(choice, client) + "/imports";
}

Result<Row> ImportedRow(const boost::json::value& import) {
  Row row = CellsAt(import, {"/name", "/kind", "/imported", "/metadata-location"});
  if (TARN_TRY(Field<bool>(import, "dropped"))) row[1].insert(0, "dropped ");
  return row;
}

Result<std::vector<Row>> ImportedRows(const boost::json::value& reply) {
  return ReadEach(TARN_TRY(Field<JsonArray>(reply, "imports")), ImportedRow);
}

}  // namespace

Status Execute(const Import& command, AdminClient& client, Terminal& terminal) {
  ImportRun run(command, client, ImportsPath(command.target, client), terminal);
  TARN_TRY(run.Begin());
  const std::string source = LowerCaseAscii(command.source);
  const bool is_url = source.starts_with("http://") || source.starts_with("https://");
  TARN_TRY(is_url ? ImportRestCatalog(command, run) : ImportFolder(command, run));
  return run.Finish();
}

Result<Answer> Execute(const ListImported& command, AdminClient& client) {
  const auto reply = TARN_TRY(client.Call("GET", ImportsPath(command.target, client)));
  const std::vector<Row> rows = TARN_TRY(ImportedRows(reply));
  return Answer{FormatTable({"NAME", "KIND", "IMPORTED", "METADATA AT THE SOURCE"}, rows), reply};
}

Result<Answer> Execute(const HandOver& command, AdminClient& client) {
  if (!command.all && command.names.empty())
    return Invalid("Name what to hand over, or give --all");
  boost::json::object body{{"all", command.all}};
  if (!command.all) body["names"] = ToJson(command.names);
  const auto reply =
      TARN_TRY(client.Call("POST", ImportsPath(command.target, client) + "/hand-over", body));
  std::string text;
  for (const Row& row : TARN_TRY(ImportedRows(reply))) {
    text += fmt::format("Handed over {} {}\n", row[1], Printable(row[0]));
  }
  return Answer{text.empty() ? "Nothing is left to hand over\n" : text, reply};
}

}  // namespace tarn::cli
