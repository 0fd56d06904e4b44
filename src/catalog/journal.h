#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include "base/keyed_mutex.h"
#include "catalog/backend.h"
#include "catalog/call.h"
#include "store/receipts.h"

namespace tarn::catalog {

// How long a client may send a request again under the same idempotency key.
constexpr std::chrono::minutes kIdempotencyKeyLifetime{30};

struct Change {
  std::string action;
  std::variant<NamespaceName, EntryName> name;
  std::string detail;
  std::optional<EntryName> new_name;
  std::optional<access::Scope> scope;  // Saves looking the name up.
  // The request held an id made up for it, a snapshot's or a table's, so an equal request can only
  // be the same one sent again.
  bool unique = false;
};

// Such as `view.drop`.
std::string ActionOn(EntryKind kind, std::string_view verb);

// The record of what calls did: the change log, and the receipts that make a call safe to repeat.
// Thread-safe.
class Journal {
 public:
  explicit Journal(const Backend& backend) : backend_(backend) {}

  // Runs `run`, unless a call with the same idempotency key has ended: then it repeats that call's
  // refusal, or passes its receipt to `replay`. The transaction in `run` must call KeepReceipt.
  template <class Run, class Replay>
  std::invoke_result_t<Run> Once(const Call& call, const Run& run, const Replay& replay) {
    if (!call.idempotency_key) return run();
    const auto guard = keys_.Lock({call.caller.email + " " + *call.idempotency_key});
    auto receipt = TARN_TRY(FindReceipt(call, *call.idempotency_key));
    if (!receipt) {
      auto result = run();
      if (result) return result;
      receipt = TARN_TRY(Conclude(call, *call.idempotency_key, result.error()));
      if (!receipt) return result;
    }
    if (receipt->refusal) return std::unexpected(Error{*receipt->refusal, receipt->body});
    return replay(receipt->body);
  }

  // For a call whose success says nothing more.
  template <class Run>
  Status Once(const Call& call, const Run& run) {
    return Once(call, run, [](const std::string& /*receipt*/) { return Status(); });
  }

  // These belong in the transaction that makes the change.
  Status Log(store::Transaction& tx, const Call& call, const Change& change) const;
  Status KeepReceipt(store::Transaction& tx, const Call& call, std::string_view body = "") const;

  // The detail of the unique change that this very request made before, if it did.
  Result<std::optional<std::string>> FindLanded(const Call& call) const;

  // Refuses such a request. The table need not show that it has landed: it may have been renamed
  // since, or the snapshot expired.
  static Status RequireNew(store::Transaction& tx, const Call& call);

 private:
  Result<std::optional<store::ReceiptRecord>> FindReceipt(const Call& call,
                                                          std::string_view key) const;
  Result<std::optional<store::ReceiptRecord>> Conclude(const Call& call, std::string_view key,
                                                       const Error& error) const;
  Status Keep(store::Transaction& tx, const Call& call, std::optional<ErrorCode> refusal,
              std::string_view body) const;

  const Backend& backend_;
  KeyedMutex keys_;
};

}  // namespace tarn::catalog
