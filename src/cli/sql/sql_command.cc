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

bool EndsWithSemicolon(std::string_view line) {
  char quote = '\0';
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (quote != '\0') {
      if (line[i] == quote) quote = '\0';
      if (line[i] == '\\') ++i;
    } else if (std::string_view("'\"`").contains(line[i])) {
      quote = line[i];
    } else if (line[i] == '#' || line.substr(i).starts_with("--")) {
      line = line.substr(0, i);
    }
  }
  return Trimmed(line).ends_with(';');
}

void Converse(const RunSql& command, AdminClient& client, Terminal& terminal) {
  terminal.Remark(
      "End a statement with ; or an empty line. Ctrl-C cancels it, and Ctrl-D leaves.\n");
  std::string sql;
  while (const auto line = terminal.ReadLine(sql.empty() ? "tarn> " : "  ... ")) {
    if (*line == kAbandonedLine) sql.clear();
    const std::string_view words = Trimmed(*line);
    if (sql.empty() && (words.empty() || words == kAbandonedLine)) continue;
    if (sql.empty() && (words == "quit" || words == "exit")) return;
    sql += *line + "\n";
    if (!words.empty() && (!EndsWithSemicolon(words) || IsUnfinished(sql, command, client)))
      continue;
    if (const Status outcome = RunAndPrint(sql, command, client, terminal); !outcome) {
      // The rest of a pasted script may rest on what failed.
      terminal.streams().drop_typed_ahead();
      terminal.Remark(Pointed(sql, outcome.error()).message + "\n");
    }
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
