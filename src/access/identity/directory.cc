#include "access/identity/directory.h"

#include <algorithm>
#include <utility>

namespace tarn::access {
namespace {

using ActiveAccountPtr = std::shared_ptr<const ActiveAccount>;

Result<ActiveAccountPtr> ReadIfActive(store::Transaction& tx, const store::AccountRecord& account) {
  if (account.disabled) return nullptr;
  auto keys = TARN_TRY(store::ListAccountKeys(tx, account.unique_id));
  std::erase_if(keys, std::mem_fn(&store::AccountKeyRecord::disabled));
  return std::make_shared<const ActiveAccount>(account, std::move(keys));
}

}  // namespace

const store::AccountKeyRecord* ActiveAccount::FindKey(std::string_view id) const {
  const auto found = std::ranges::find(keys, id, &store::AccountKeyRecord::id);
  return found == keys.end() ? nullptr : &*found;
}

Status Directory::Load() {
  const std::scoped_lock reloading(reload_mutex_);
  decltype(accounts_) accounts;
  TARN_TRY(store_.Read([&](store::Transaction& tx) -> Status {
    for (const store::AccountRecord& account : TARN_TRY(store::ListAllAccounts(tx))) {
      ActiveAccountPtr active = TARN_TRY(ReadIfActive(tx, account));
      if (active) accounts.emplace(account.email, std::move(active));
    }
    return {};
  }));
  const std::scoped_lock lock(mutex_);
  accounts_.swap(accounts);
  return {};
}

Status Directory::Reload(const std::string& email) {
  const std::scoped_lock reloading(reload_mutex_);
  const auto active = store_.Read([&](store::Transaction& tx) -> Result<ActiveAccountPtr> {
    const auto account = TARN_TRY(store::FindAccount(tx, email));
    return account ? ReadIfActive(tx, *account) : nullptr;
  });
  Put(email, active.value_or(nullptr));
  if (active) return {};
  return Fail(ErrorCode::kCommitUnknown, "Cannot read back service account {}: {}", email,
              active.error().message);
}

std::shared_ptr<const ActiveAccount> Directory::Find(std::string_view email) const {
  const std::scoped_lock lock(mutex_);
  const auto found = accounts_.find(email);
  return found == accounts_.end() ? nullptr : found->second;
}

void Directory::Put(const std::string& email, std::shared_ptr<const ActiveAccount> account) {
  const std::scoped_lock lock(mutex_);
  if (account) {
    accounts_.insert_or_assign(email, std::move(account));
  } else {
    accounts_.erase(email);
  }
}

}  // namespace tarn::access
