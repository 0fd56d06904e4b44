#include "cli/sql/result_printer.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <boost/json/serialize.hpp>
#include <fmt/ranges.h>

#include "base/text.h"
#include "cli/client/admin_client.h"
#include "cli/client/table.h"

namespace tarn::cli {
namespace {

namespace json = boost::json;

// Text that a spreadsheet would take for a formula gets an apostrophe before it.
std::string CsvCell(std::string value, bool is_text) {
  if (is_text && value.find_first_of("=+-@\t\r\n") == 0) value.insert(0, "'");
  if (!value.empty() && value.find_first_of(",;\"\t\r\n") == std::string::npos) return value;
  std::string quoted = "\"";
  for (const char c : value) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

json::value TypedScalar(std::string_view type, const std::string& text) {
  if (type == "BOOLEAN") return text == "true";
  if (const auto number = ParseInteger<std::int64_t>(text); number && type == "INTEGER") {
    return *number;
  }
  double number = NAN;
  if (type == "FLOAT") std::from_chars(text.data(), text.data() + text.size(), number);
  return std::isfinite(number) ? json::value(number) : json::value(text);
}

Result<json::object> TypedRecord(JsonArray fields, const json::value& record);

// From BigQuery's `{"v": …}` to plain JSON.
Result<json::value> TypedCell(const json::value& field, const json::value& cell) {
  const json::value* value = TARN_TRY(FromJson<JsonObject>(cell, "a cell")).Find("v");
  if (value == nullptr) return json::value();
  if (value->is_object()) {
    return json::value(TARN_TRY(TypedRecord(TARN_TRY(Field<JsonArray>(field, "fields")), *value)));
  }
  if (!value->is_array()) return TypedScalar(CellAt(field, "/type"), CellAt(*value, ""));
  json::array items;
  for (const json::value& item : value->get_array()) {
    items.push_back(TARN_TRY(TypedCell(field, item)));
  }
  return json::value(std::move(items));
}

Result<JsonArray> CellsOf(JsonArray fields, const json::value& record) {
  const JsonArray cells = TARN_TRY(Field<JsonArray>(record, "f"));
  if (cells.size() != fields.size()) return Invalid("A row does not fit its schema");
  return cells;
}

Result<json::object> TypedRecord(JsonArray fields, const json::value& record) {
  const JsonArray cells = TARN_TRY(CellsOf(fields, record));
  json::object typed;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    typed[CellAt(fields[i], "/name")] = TARN_TRY(TypedCell(fields[i], cells[i]));
  }
  return typed;
}

Result<Row> TextRow(JsonArray fields, const json::value& record, bool csv) {
  const JsonArray cells = TARN_TRY(CellsOf(fields, record));
  Row row;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const json::value typed = TARN_TRY(TypedCell(fields[i], cells[i]));
    const std::string text =
        typed.is_structured() ? json::serialize(typed) : CellAt(cells[i], "/v");
    const std::string type = CellAt(fields[i], "/type");
    if (typed.is_null()) {
      row.emplace_back(csv ? "" : "NULL");
    } else {
      row.push_back(csv ? CsvCell(text, type == "STRING" || type == "BYTES" || type == "JSON")
                        : text);
    }
  }
  return row;
}

}  // namespace

Status ResultPrinter::operator()(const json::value& page) {
  const Result<JsonObject> schema = Field<JsonObject>(page, "schema");
  if (!schema || !CellAt(page, "/ddlOperationPerformed").empty() ||
      !CellAt(page, "/numDmlAffectedRows").empty()) {
    PrintOutcome(page);
    return {};
  }
  const JsonArray fields = TARN_TRY(schema->Required<JsonArray>("fields"));
  Row heading;
  for (const json::value& field : fields) {
    heading.push_back(csv_ ? CsvCell(CellAt(field, "/name"), true) : CellAt(field, "/name"));
  }
  std::vector<Row> rows;
  for (const json::value& record : Field<JsonArray>(page, "rows").value_or(JsonArray())) {
    if (terminal_.json()) {
      terminal_.Show({.data = TARN_TRY(TypedRecord(fields, record))});
    } else {
      rows.push_back(TARN_TRY(TextRow(fields, record, csv_)));
    }
  }
  if (terminal_.json()) return {};
  if (!csv_) {
    terminal_.Print(FormatTable(heading, rows));
    return {};
  }
  if (!std::exchange(has_heading_, true)) rows.insert(rows.begin(), heading);
  std::string text;
  for (const Row& row : rows) {
    const std::string line = fmt::to_string(fmt::join(row, ","));
    text += (terminal_.streams().output_is_terminal ? Printable(line) : line) + "\n";
  }
  terminal_.Print(text);
  return {};
}

void ResultPrinter::PrintOutcome(const json::value& page) {
  Answer answer{"Done\n", json::object{{"statement", CellAt(page, "/statementType")}}};
  if (const auto count = ParseInteger<std::int64_t>(CellAt(page, "/numDmlAffectedRows"))) {
    answer.text = fmt::format("{} row{} affected\n", *count, count == 1 ? "" : "s");
    answer.data.get_object()["affected-rows"] = *count;
  }
  if (csv_) {
    terminal_.Remark(answer.text);
  } else {
    terminal_.Show(answer);
  }
}

}  // namespace tarn::cli
