#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "store/store.h"

namespace tarn {

enum class WriteFault : std::uint8_t { kFailed, kUnknownAndLost, kUnknownAndLanded };

// A real store, whose next write can be made to go wrong after its work has succeeded.
class FaultyStore final : public store::Store {
 public:
  explicit FaultyStore(std::unique_ptr<store::Store> store) : store_(std::move(store)) {}

  void FailNextWrite(WriteFault fault) { Exchange(fault); }

  Status Transact(Mode mode, const Work& work) override {
    if (mode == Mode::kRead) return store_->Transact(mode, work);
    Status outcome;
    TARN_TRY(store_->Transact(mode, [&](store::Transaction& tx) -> Status {
      TARN_TRY(work(tx));
      const std::optional<WriteFault> fault = Exchange({});
      if (!fault) return {};
      const bool is_known = fault == WriteFault::kFailed;
      outcome = Fail(is_known ? ErrorCode::kIo : ErrorCode::kCommitUnknown, "injected");
      return fault == WriteFault::kUnknownAndLanded ? Status() : outcome;
    }));
    return outcome;
  }

 private:
  std::optional<WriteFault> Exchange(std::optional<WriteFault> fault) {
    const std::scoped_lock lock(mutex_);
    return std::exchange(next_, fault);
  }

  std::unique_ptr<store::Store> store_;
  std::mutex mutex_;
  std::optional<WriteFault> next_;
};

}  // namespace tarn
