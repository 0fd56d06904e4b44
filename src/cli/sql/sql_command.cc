#include "cli/sql/sql_command.h"

#include <fcntl.h>

#include "base/text.h"
#include "cli/settings/file.h"
#include "cli/sql/result_printer.h"

namespace tarn::cli {
namespace {

Status RunAndPrint(const std::string& sql, const RunSql& command, AdminClient& client,
                   Terminal& terminal) {
  if (!IsUtf8(sql)) return Invalid("The SQL is not UTF-8: save it in that encoding");
  return RunQuery(sql, command, client, terminal, ResultPrinter(terminal, command.csv));
}

Error Pointed(const std::string& sql, Error error) {
  const std::string pointer = PointAtError(sql, error.message);
  if (!pointer.empty()) error.message += "\n" + pointer.substr(0, pointer.size() - 1);
  return error;
}

// Only the server can tell that a semicolon was inside a block or a string. Nothing has run then.
bool IsUnfinished(const Status& outcome) {
  if (outcome || !outcome.error().message.starts_with("Syntax error")) return false;
  return outcome.error().message.contains("end of script") ||
         outcome.error().message.contains("Unclosed");
}

void Converse(const RunSql& command, AdminClient& client, Terminal& terminal) {
  terminal.Remark(
      "End a statement with ; or an empty line. Ctrl-C cancels it, and Ctrl-D leaves.\n");
  std::string sql;
  while (const auto line = terminal.ReadLine(sql.empty() ? "tarn> " : "  ... ")) {
    const std::string_view words = Trimmed(*line);
    if (sql.empty() && words.empty()) continue;
    if (sql.empty() && (words == "quit" || words == "exit")) return;
    sql += *line + "\n";
    if (!words.empty() && !words.ends_with(';')) continue;
    const Status outcome = RunAndPrint(sql, command, client, terminal);
    if (!words.empty() && IsUnfinished(outcome)) continue;
    if (!outcome) terminal.Remark(Pointed(sql, outcome.error()).message + "\n");
    sql.clear();
  }
  terminal.Remark("\n");
}

Result<std::string> ReadScript(const RunSql& command, Terminal& terminal) {
  if (command.text) return *command.text;
  if (command.file) return File::Open(*command.file, O_RDONLY).and_then(&File::ReadAll);
  std::string sql;
  while (const auto line = terminal.ReadLine("")) {
    sql += *line + "\n";
    if (sql.size() > kMaxSmallFileBytes) {
      return Invalid("The input is longer than {} bytes", kMaxSmallFileBytes);
    }
  }
  return sql;
}

}  // namespace

Status Execute(const RunSql& command, AdminClient& client, Terminal& terminal) {
  if (!command.text && !command.file && terminal.interactive()) {
    Converse(command, client, terminal);
    return {};
  }
  const std::string sql(WithoutByteOrderMark(TARN_TRY(ReadScript(command, terminal))));
  return RunAndPrint(sql, command, client, terminal)
      .transform_error(std::bind_front(Pointed, std::cref(sql)));
}

}  // namespace tarn::cli
