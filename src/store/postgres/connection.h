#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "store/connection.h"

struct pg_conn;

namespace tarn::store::postgres {

constexpr std::chrono::seconds kUsualPatience{30};

// Whether libpq understands `url`. No error repeats any of it, since it may hold a password.
Status CheckUrl(const std::string& url);

// Text is `bytea` here, which like SQLite's may hold any bytes and sorts by them. A connection that
// has been lost is made again by the next Begin or Ask.
class Connection final : public store::Connection {
 public:
  static Result<std::unique_ptr<Connection>> Open(const std::string& url);

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() override;

  Result<std::int64_t> Run(std::string_view sql, std::span<const Parameter::Value> values,
                           const OnRow& on_row) override;
  Status Begin(Store::Mode mode) override;
  Status RunScript(const std::string& script) override;
  bool InTransaction() const override;
  Result<std::int64_t> Counter(std::string_view table, std::string_view column) override;
  Status SetCounter(std::string_view table, std::string_view column, std::int64_t number) override;

  // Runs `step` outside a transaction, and once more if the connection turns out to have been lost.
  Status Ask(const std::function<Status()>& step);

  // How long the database may stay silent before the connection is given up.
  void set_patience(std::chrono::seconds patience) { patience_ = patience; }

 private:
  explicit Connection(std::string url) : url_(std::move(url)) {}

  Status Connect();
  void Disconnect();
  Result<std::string> Prepare(std::string_view sql, std::span<const Parameter::Value> values);
  Status Script(const std::string& script, const OnRow& on_row);
  Status AwaitResult();
  Result<std::int64_t> Collect(int sent, const OnRow& on_row, std::string_view command = "");
  std::unexpected<Error> GiveUp(std::string_view cause);

  const std::string url_;
  std::chrono::seconds patience_ = kUsualPatience;
  pg_conn* connection_ = nullptr;
  std::map<std::string, std::string, std::less<>> statements_;  // Their names.
};

}  // namespace tarn::store::postgres
