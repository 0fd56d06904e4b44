#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "store/transaction.h"

struct sqlite3;
struct sqlite3_stmt;

namespace tarn::store::sqlite {

// One connection, for one thread at a time. It keeps each statement that it has prepared.
class Connection final : public Transaction {
 public:
  static Result<std::unique_ptr<Connection>> Open(const std::filesystem::path& file);

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() override;

  Result<std::int64_t> Run(std::string_view sql, std::span<const Parameter::Value> values,
                           const OnRow& on_row) override;

  // Runs any number of statements, without parameters.
  Status RunScript(const std::string& script);

  // Some failures, a full disk for one, make SQLite roll the whole transaction back by itself.
  bool InTransaction() const;

  // Does nothing outside a transaction.
  void Rollback();

 private:
  Connection() = default;

  Result<sqlite3_stmt*> Prepare(std::string_view sql);
  std::unexpected<Error> LastError() const;

  sqlite3* database_ = nullptr;
  std::map<std::string, sqlite3_stmt*, std::less<>> statements_;
};

}  // namespace tarn::store::sqlite
