#include "store/sqlite/connection.h"

#include <sqlite3.h>

#include "base/on_exit.h"

namespace tarn::store::sqlite {
namespace {

// Only another program, such as a backup, ever holds a lock that we wait for.
constexpr int kBusyTimeoutMs = 10'000;

class StatementRow final : public Row {
 public:
  explicit StatementRow(sqlite3_stmt* statement) : statement_(statement) {}

  bool IsNull(int column) const override {
    return sqlite3_column_type(statement_, column) == SQLITE_NULL;
  }
  std::int64_t Integer(int column) const override {
    return sqlite3_column_int64(statement_, column);
  }
  std::string Text(int column) const override {
    const unsigned char* text = sqlite3_column_text(statement_, column);
    return {text, text + sqlite3_column_bytes(statement_, column)};
  }

 private:
  sqlite3_stmt* statement_;
};

int BindValue(sqlite3_stmt* statement, int index, const Parameter::Value& value) {
  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    return sqlite3_bind_int64(statement, index, *number);
  }
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    // A null pointer would bind NULL.
    return sqlite3_bind_text64(statement, index, text->empty() ? "" : text->data(), text->size(),
                               SQLITE_STATIC, SQLITE_UTF8);
  }
  return sqlite3_bind_null(statement, index);
}

}  // namespace

Result<std::unique_ptr<Connection>> Connection::Open(const std::filesystem::path& file) {
  // Counting its memory would make all connections share a lock.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  std::unique_ptr<Connection> connection(new Connection);
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
  if (sqlite3_open_v2(file.c_str(), &connection->database_, flags, nullptr) != SQLITE_OK) {
    return connection->LastError();
  }
  sqlite3_busy_timeout(connection->database_, kBusyTimeoutMs);
  // Without this, many a statement is compiled again whenever it is given new values.
  sqlite3_db_config(connection->database_, SQLITE_DBCONFIG_ENABLE_QPSG, 1, nullptr);
  return connection;
}

Connection::~Connection() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(database_);
}

Result<std::int64_t> Connection::Run(std::string_view sql, std::span<const Parameter::Value> values,
                                     const OnRow& on_row) {
  sqlite3_stmt* statement = TARN_TRY(Prepare(sql));
  const OnExit reset([statement] {
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
  });
  for (int index = 1; const Parameter::Value& value : values) {
    if (BindValue(statement, index++, value) != SQLITE_OK) return LastError();
  }
  int step = sqlite3_step(statement);
  for (; step == SQLITE_ROW; step = sqlite3_step(statement)) {
    if (on_row) on_row(StatementRow(statement));
  }
  if (step != SQLITE_DONE) return LastError();
  return sqlite3_changes64(database_);
}

Status Connection::RunScript(const std::string& script) {
  if (sqlite3_exec(database_, script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    return LastError();
  }
  return {};
}

bool Connection::InTransaction() const { return sqlite3_get_autocommit(database_) == 0; }

Status Connection::Begin(Store::Mode mode) {
  return Execute(mode == Store::Mode::kRead ? "BEGIN" : "BEGIN IMMEDIATE");
}

Result<std::int64_t> Connection::Counter(std::string_view table, std::string_view column) {
  const std::string sql = fmt::format(
      "SELECT max(n) FROM (SELECT seq AS n FROM sqlite_sequence WHERE name = ?1 UNION SELECT "
      "max({}) FROM {})",
      column, table);
  return TARN_TRY(One(FirstInteger, sql, table)).value_or(0);
}

Status Connection::SetCounter(std::string_view table, std::string_view /*column*/,
                              std::int64_t number) {
  TARN_TRY(Execute("DELETE FROM sqlite_sequence WHERE name = ?1", table));
  return Execute("INSERT INTO sqlite_sequence (name, seq) VALUES (?1, ?2)", table, number);
}

Result<sqlite3_stmt*> Connection::Prepare(std::string_view sql) {
  if (const auto found = statements_.find(sql); found != statements_.end()) return found->second;
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v3(database_, sql.data(), static_cast<int>(sql.size()),
                         SQLITE_PREPARE_PERSISTENT, &statement, nullptr) != SQLITE_OK) {
    return LastError();
  }
  statements_.emplace(sql, statement);
  return statement;
}

std::unexpected<Error> Connection::LastError() const {
  return Fail(ErrorCode::kIo, "The store failed: {}", sqlite3_errmsg(database_));
}

}  // namespace tarn::store::sqlite
