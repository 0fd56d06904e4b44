#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>

#include "store/store.h"

namespace tarn::store {

// One connection to a database, for one thread at a time.
class Connection : public Transaction {
 public:
  // A write excludes all other writes, also those of other programs.
  virtual Status Begin(Store::Mode mode) = 0;

  // Runs any number of statements, without parameters.
  virtual Status RunScript(const std::string& script) = 0;

  // Some failures, such as a full disk or a lost connection, end the transaction by themselves.
  virtual bool InTransaction() const = 0;

  // The highest number that a table's AUTOINCREMENT column has ever been given, or 0.
  virtual Result<std::int64_t> Counter(std::string_view table, std::string_view column) = 0;
  virtual Status SetCounter(std::string_view table, std::string_view column,
                            std::int64_t number) = 0;

  // Does nothing outside a transaction.
  void Rollback() {
    if (InTransaction()) std::ignore = Execute("ROLLBACK");
  }
};

}  // namespace tarn::store
