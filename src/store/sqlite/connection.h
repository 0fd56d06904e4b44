#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "store/connection.h"

struct sqlite3;
struct sqlite3_stmt;

namespace tarn::store::sqlite {

// Keeps each statement that it has prepared.
class Connection final : public store::Connection {
 public:
  static Result<std::unique_ptr<Connection>> Open(const std::filesystem::path& file);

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

 private:
  Connection() = default;

  Result<sqlite3_stmt*> Prepare(std::string_view sql);
  std::unexpected<Error> LastError() const;

  sqlite3* database_ = nullptr;
  std::map<std::string, sqlite3_stmt*, std::less<>> statements_;
};

}  // namespace tarn::store::sqlite
