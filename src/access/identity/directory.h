#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "store/accounts.h"
#include "store/store.h"

namespace tarn::access {

// An enabled service account, with those of its keys that are enabled.
struct ActiveAccount {
  store::AccountRecord record;
  std::vector<store::AccountKeyRecord> keys;

  // Null if it has none of that id.
  const store::AccountKeyRecord* FindKey(std::string_view id) const;
};

// The service accounts that may sign in, held in memory. Thread-safe.
class Directory {
 public:
  explicit Directory(store::Store& store) : store_(store) {}

  // Reads all the accounts. Call it before the rest.
  Status Load();

  // Reads an account again after a change. If the store cannot be read, the account is shut out.
  Status Reload(const std::string& email);

  // Null if it is missing or disabled. Never waits for I/O.
  std::shared_ptr<const ActiveAccount> Find(std::string_view email) const;

 private:
  void Put(const std::string& email, std::shared_ptr<const ActiveAccount> account);

  store::Store& store_;
  std::mutex reload_mutex_;  // Keeps an older reading from replacing a newer one.
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const ActiveAccount>, std::less<>> accounts_;
};

}  // namespace tarn::access
