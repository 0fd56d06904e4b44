#include "cli/commands/audit_command.h"

#include "cli/client/table.h"
#include "http/escape.h"

namespace tarn::cli {

Status Execute(const ShowAudit& command, AdminClient& client, Terminal& terminal) {
  const Row heading{"ID",      "TIME",   "OUTCOME",  "PRINCIPAL",
                    "PROJECT", "ACTION", "RESOURCE", "DETAIL"};
  const std::string filter = command.project ? "&project=" + http::Escape(*command.project) : "";
  std::string after = command.after;
  while (true) {
    const boost::json::value page = TARN_TRY(
        client.Call("GET", fmt::format("/admin/v1/audit?after={}{}", http::Escape(after), filter)));
    std::vector<Row> rows;
    for (const boost::json::value& entry : TARN_TRY(Field<JsonArray>(page, "entries"))) {
      rows.push_back(CellsAt(entry, {"/id", "/time", "/outcome", "/principal", "/project",
                                     "/action", "/resource", "/detail"}));
      if (terminal.json()) terminal.Show({.data = entry});
    }
    if (rows.empty()) return {};
    if (!terminal.json()) terminal.Print(FormatTable(heading, rows));
    after = rows.back().front();
  }
}

}  // namespace tarn::cli
