#include "cli/audit_command.h"

#include <array>

#include <boost/json/serialize.hpp>

#include "cli/table.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

constexpr auto kAuditFields = std::to_array<std::string_view>(
    {"id", "time", "outcome", "principal", "project", "action", "resource", "detail"});

std::string CellOf(const boost::json::value* value) {
  if (value == nullptr) return "";
  return value->is_string() ? std::string(value->get_string()) : boost::json::serialize(*value);
}

Result<Row> AuditRow(const boost::json::value& value) {
  const JsonObject entry = TARN_TRY(FromJson<JsonObject>(value, "an audit entry"));
  Row row;
  for (const std::string_view key : kAuditFields) row.push_back(CellOf(entry.Find(key)));
  return row;
}

// JSON lets U+007F to U+009F through, and terminals obey some of them.
std::string EscapeUpperControls(std::string_view json) {
  std::string escaped;
  for (const unsigned char byte : json) {
    const bool ends_control = byte >= 0x80 && byte <= 0x9f && escaped.ends_with('\xc2');
    if (ends_control) escaped.pop_back();
    if (ends_control || byte == 0x7f) {
      escaped += fmt::format("\\u{:04x}", byte);
    } else {
      escaped += static_cast<char>(byte);
    }
  }
  return escaped;
}

std::string JsonLines(JsonArray entries) {
  std::string lines;
  for (const boost::json::value& entry : entries) lines += boost::json::serialize(entry) + "\n";
  return EscapeUpperControls(lines);
}

}  // namespace

Status Execute(const ShowAudit& command, AdminClient& client, const Printer& print) {
  const Row heading{"ID",      "TIME",   "OUTCOME",  "PRINCIPAL",
                    "PROJECT", "ACTION", "RESOURCE", "DETAIL"};
  const std::string filter = command.project ? "&project=" + http::Escape(*command.project) : "";
  std::string after = command.after;
  while (true) {
    const boost::json::value page = TARN_TRY(
        client.Call("GET", fmt::format("/admin/v1/audit?after={}{}", http::Escape(after), filter)));
    const JsonArray entries = TARN_TRY(Field<JsonArray>(page, "entries"));
    if (entries.empty()) return {};
    const std::vector<Row> rows = TARN_TRY(ReadEach(entries, AuditRow));
    print(command.json ? JsonLines(entries) : FormatTable(heading, rows));
    after = rows.back().front();
  }
}

}  // namespace tarn::cli
