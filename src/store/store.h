#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>

#include "base/result.h"
#include "store/peers.h"
#include "store/transaction.h"

namespace tarn::store {

// Where the catalog's state lives. Thread-safe; calls block, and must not be nested, except for a
// Read inside a Write, which does not see that Write's changes.
class Store {
 public:
  enum class Mode : std::uint8_t { kRead, kWrite };
  using Work = std::function<Status(Transaction&)>;

  virtual ~Store() = default;

  // Runs `work`, which returns a Result, on one consistent view that holds every write
  // acknowledged so far.
  template <class Function>
  auto Read(const Function& work) {
    return Call(Mode::kRead, work);
  }

  // Runs `work` as if alone, perhaps on another thread. Success means that its changes are durable.
  // After kCommitUnknown they may or may not be; after any other error they are not.
  template <class Function>
  auto Write(const Function& work) {
    return Call(Mode::kWrite, work);
  }

  virtual Status Transact(Mode mode, const Work& work) = 0;

  virtual Peers& peers() {
    static Peers alone;
    return alone;
  }

 private:
  template <class Function, class R = std::invoke_result_t<Function, Transaction&>>
  R Call(Mode mode, const Function& work) {
    R result = Fail(ErrorCode::kInternal, "The transaction did not run");
    TARN_TRY(Transact(mode, [&](Transaction& transaction) -> Status {
      result = work(transaction);
      if (!result) return std::unexpected(result.error());
      return {};
    }));
    return result;
  }
};

}  // namespace tarn::store
