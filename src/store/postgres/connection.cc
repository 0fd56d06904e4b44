#include "store/postgres/connection.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <utility>
#include <vector>

#include <libpq-fe.h>
#include <poll.h>
#include <unistd.h>

#include "base/on_exit.h"
#include "base/text.h"
#include "store/postgres/schema.h"

namespace tarn::store::postgres {
namespace {

constexpr Oid kInferredType = 0;
constexpr Oid kByteaType = 17;
constexpr Oid kBigintType = 20;
constexpr int kBinary = 1;
constexpr int kRowsPerChunk = 1000;

// A server that freezes inside a write holds up all others, until the second setting ends its
// session. A plan that was made for a table when it was small must still do when it is large.
constexpr const char* kSessionSettings =
    "SET lock_timeout = '20s'; SET idle_in_transaction_session_timeout = '10s'; "
    "SET enable_seqscan = off; SET jit = off; "
    "SELECT set_config('synchronous_commit', 'on', false) "
    "WHERE current_setting('synchronous_commit') = 'off'";

using Answer = std::unique_ptr<PGresult, decltype(&PQclear)>;

template <class T>
T FromBigEndian(std::string_view bytes) {
  std::array<char, sizeof(T)> copy{};
  bytes.copy(copy.data(), copy.size());
  return std::byteswap(std::bit_cast<T>(copy));
}

class AnswerRow final : public Row {
 public:
  AnswerRow(const PGresult* answer, int row) : answer_(answer), row_(row) {}

  bool IsNull(int column) const override { return PQgetisnull(answer_, row_, column) != 0; }
  std::int64_t Integer(int column) const override {
    const std::string_view bytes = Bytes(column);
    if (bytes.size() == sizeof(std::int32_t)) return FromBigEndian<std::int32_t>(bytes);
    return bytes.size() == sizeof(std::int64_t) ? FromBigEndian<std::int64_t>(bytes) : 0;
  }
  std::string Text(int column) const override { return std::string(Bytes(column)); }

 private:
  std::string_view Bytes(int column) const {
    return {PQgetvalue(answer_, row_, column),
            static_cast<std::size_t>(PQgetlength(answer_, row_, column))};
  }

  const PGresult* answer_;
  int row_;
};

// The parameters of one statement, in PostgreSQL's binary form.
struct Arguments {
  explicit Arguments(std::span<const Parameter::Value> values)
      : numbers(values.size()),
        starts(values.size()),
        sizes(values.size()),
        formats(values.size(), kBinary) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (const auto* number = std::get_if<std::int64_t>(&values[i])) {
        numbers[i] = std::bit_cast<Number>(std::byteswap(*number));
        starts[i] = numbers[i].data();
        sizes[i] = sizeof(Number);
      } else if (const auto* text = std::get_if<std::string_view>(&values[i])) {
        starts[i] = text->empty() ? "" : text->data();  // A null pointer would stand for NULL.
        sizes[i] = static_cast<int>(text->size());
      }
    }
  }

  using Number = std::array<char, sizeof(std::int64_t)>;
  std::vector<Number> numbers;
  std::vector<const char*> starts;
  std::vector<int> sizes;
  std::vector<int> formats;
};

Oid TypeOf(const Parameter::Value& value) {
  if (std::holds_alternative<std::int64_t>(value)) return kBigintType;
  return std::holds_alternative<std::string_view>(value) ? kByteaType : kInferredType;
}

std::string FirstLine(std::string_view text) { return Printable(text.substr(0, text.find('\n'))); }

// Without the detail, which quotes rows.
std::optional<std::string> ComplaintOf(PGresult* answer, std::string_view command) {
  if (PQresultStatus(answer) == PGRES_FATAL_ERROR) return FirstLine(PQresultErrorMessage(answer));
  // After a failed statement, this is how PostgreSQL answers COMMIT.
  if (command == "COMMIT" && std::string_view(PQcmdStatus(answer)) == "ROLLBACK") {
    return "the transaction was rolled back";
  }
  return std::nullopt;
}

}  // namespace

Status CheckUrl(const std::string& url) {
  PQconninfoOption* options = PQconninfoParse(url.c_str(), nullptr);
  const OnExit release([&] { PQconninfoFree(options); });
  // Otherwise libpq would take part of the password for the host, and name it in its errors.
  const std::string_view rest = std::string_view(url).substr(url.find("//") + 2);
  const std::size_t at = rest.rfind('@');
  const bool in_query = at != std::string_view::npos && rest.substr(0, at).contains('=') &&
                        rest.find('?') < rest.rfind('=', at);
  const bool is_clear = at == std::string_view::npos || in_query || rest.find_first_of("@/") == at;
  if (options != nullptr && is_clear) return {};
  return Invalid(
      "Expected postgresql://USER:PASSWORD@HOST:PORT/DATABASE?OPTION=VALUE, with only libpq's "
      "options. Write any @, /, ? or % in a password as %40, %2F, %3F or %25");
}

Result<std::unique_ptr<Connection>> Connection::Open(const std::string& url) {
  std::unique_ptr<Connection> connection(new Connection(url));
  TARN_TRY(connection->Connect());
  return connection;
}

Connection::~Connection() { Disconnect(); }

Result<std::int64_t> Connection::Run(std::string_view sql, std::span<const Parameter::Value> values,
                                     const OnRow& on_row) {
  const std::string name = TARN_TRY(Prepare(sql, values));
  const Arguments arguments(values);
  const int sent = PQsendQueryPrepared(connection_, name.c_str(), static_cast<int>(values.size()),
                                       arguments.starts.data(), arguments.sizes.data(),
                                       arguments.formats.data(), kBinary);
  if (sent != 0 && on_row) PQsetChunkedRowsMode(connection_, kRowsPerChunk);
  return Collect(sent, on_row, sql);
}

// Each statement of a write sees all that was committed before the lock was granted.
Status Connection::Begin(Store::Mode mode) {
  if (mode == Store::Mode::kRead) {
    return Ask([&] { return RunScript("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"); });
  }
  std::size_t version = 0;
  const Status begun = Ask([&] {
    return Script(
        "BEGIN ISOLATION LEVEL READ COMMITTED; LOCK TABLE store_version IN EXCLUSIVE MODE; "
        "SELECT version FROM store_version",
        [&](const Row& row) { version = ParseInteger<std::size_t>(row.Text(0)).value_or(0); });
  });
  return begun.and_then([&] { return RequireKnownVersion(version); });
}

Status Connection::RunScript(const std::string& script) { return Script(script, nullptr); }

bool Connection::InTransaction() const {
  const PGTransactionStatusType status = PQtransactionStatus(connection_);
  return status == PQTRANS_INTRANS || status == PQTRANS_INERROR;
}

Result<std::int64_t> Connection::Counter(std::string_view table, std::string_view column) {
  const std::string sql = fmt::format(
      "SELECT CASE WHEN is_called THEN last_value ELSE last_value - 1 END FROM {}_{}_seq", table,
      column);
  return TARN_TRY(One(FirstInteger, sql)).value_or(0);
}

Status Connection::SetCounter(std::string_view table, std::string_view column,
                              std::int64_t number) {
  return Execute(fmt::format("SELECT setval('{}_{}_seq', ?1 + 1, false)", table, column), number);
}

Status Connection::Ask(const std::function<Status()>& step) {
  if (connection_ != nullptr) {
    Status done = step();
    if (done || connection_ != nullptr) return done;
  }
  return Connect().and_then(step);
}

Status Connection::Connect() {
  // The URL comes last, so that its own options win.
  const std::array<const char*, 8> keys = {"connect_timeout",
                                           "keepalives_idle",
                                           "keepalives_interval",
                                           "tcp_user_timeout",
                                           "target_session_attrs",
                                           "fallback_application_name",
                                           "dbname",
                                           nullptr};
  const std::array<const char*, 8> values = {"5",          "10",   "2",          "15000",
                                             "read-write", "tarn", url_.c_str(), nullptr};
  connection_ = PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1);
  if (PQstatus(connection_) != CONNECTION_OK) return GiveUp(PQerrorMessage(connection_));
  PQsetNoticeProcessor(connection_, [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  Status set_up = RunScript(kSessionSettings);
  if (!set_up) Disconnect();
  return set_up;
}

void Connection::Disconnect() {
  PQfinish(std::exchange(connection_, nullptr));
  statements_.clear();
}

Result<std::string> Connection::Prepare(std::string_view sql,
                                        std::span<const Parameter::Value> values) {
  if (const auto found = statements_.find(sql); found != statements_.end()) return found->second;
  std::string name = fmt::format("s{}", statements_.size());
  std::string text(sql);
  std::ranges::replace(text, '?', '$');
  std::vector<Oid> types(values.size());
  std::ranges::transform(values, types.begin(), TypeOf);
  const int sent = PQsendPrepare(connection_, name.c_str(), text.c_str(),
                                 static_cast<int>(types.size()), types.data());
  TARN_TRY(Collect(sent, nullptr));
  statements_.emplace(sql, name);
  return name;
}

// Its rows are in text form.
Status Connection::Script(const std::string& script, const OnRow& on_row) {
  TARN_TRY(Collect(PQsendQuery(connection_, script.c_str()), on_row));
  return {};
}

Status Connection::AwaitResult() {
  while (PQisBusy(connection_) != 0) {
    pollfd socket{.fd = PQsocket(connection_), .events = POLLIN};
    const auto patience = static_cast<int>(std::chrono::milliseconds(patience_).count());
    if (TEMP_FAILURE_RETRY(poll(&socket, 1, patience)) <= 0) {
      return GiveUp(fmt::format("it has not answered for {} s", patience_.count()));
    }
    if (PQconsumeInput(connection_) == 0) return GiveUp(PQerrorMessage(connection_));
  }
  return {};
}

Result<std::int64_t> Connection::Collect(int sent, const OnRow& on_row, std::string_view command) {
  if (sent == 0) {
    return GiveUp(connection_ != nullptr ? PQerrorMessage(connection_) : "the connection was lost");
  }
  // If `on_row` throws, the rest of the answer would be taken for the next one.
  bool whole = false;
  const OnExit abandon([&] {
    if (!whole) Disconnect();
  });
  std::optional<std::string> complaint;
  std::int64_t changed = 0;
  for (;;) {
    TARN_TRY(AwaitResult());
    const Answer answer(PQgetResult(connection_), PQclear);
    if (!answer) break;
    if (!complaint) complaint = ComplaintOf(answer.get(), command);
    for (int row = 0; on_row && row < PQntuples(answer.get()); ++row) {
      on_row(AnswerRow(answer.get(), row));
    }
    changed = ParseInteger<std::int64_t>(PQcmdTuples(answer.get())).value_or(changed);
  }
  whole = PQstatus(connection_) == CONNECTION_OK;
  if (complaint) return Fail(ErrorCode::kIo, "The store failed: {}", *complaint);
  return changed;
}

std::unexpected<Error> Connection::GiveUp(std::string_view cause) {
  auto failure = Fail(ErrorCode::kIo, "Cannot reach PostgreSQL: {}", FirstLine(cause));
  Disconnect();
  return failure;
}

}  // namespace tarn::store::postgres
