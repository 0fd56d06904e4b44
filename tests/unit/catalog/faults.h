#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "storage/local_disk.h"
#include "store/store.h"

namespace tarn::catalog {

// Local disk, with hooks that can hold a call or fail it. Set them while no call is running.
class FaultyFiles final : public storage::ObjectStore {
 public:
  using Hook = std::function<Status(const Location&)>;

  Result<std::string> Read(const Location& location, std::size_t max_bytes) override {
    return disk_.Read(location, max_bytes);
  }
  Status Create(const Location& location, std::string_view bytes) override {
    if (before_create) TARN_TRY(before_create(location));
    return disk_.Create(location, bytes);
  }
  Status MakeDurable(const Location& location) override {
    if (before_sync) TARN_TRY(before_sync(location));
    return disk_.MakeDurable(location);
  }
  Status Remove(const Location& location) override {
    if (before_remove) TARN_TRY(before_remove(location));
    return disk_.Remove(location);
  }
  Result<bool> Exists(const Location& location) override { return disk_.Exists(location); }
  bool KnownToExist(const Location& location) override { return disk_.KnownToExist(location); }

  // A hook that lets `calls` calls through and fails the rest with kIo.
  static Hook FailAfter(int calls) {
    return [calls](const Location& /*location*/) mutable -> Status {
      if (calls-- > 0) return {};
      return Fail(ErrorCode::kIo, "injected");
    };
  }

  Hook before_create;
  Hook before_sync;
  Hook before_remove;

 private:
  storage::LocalDisk disk_;
};

enum class WriteFault : std::uint8_t { kFailed, kUnknownAndLost, kUnknownAndLanded };

// A real store, whose next write can be made to go wrong after its work has run.
class FaultyStore final : public store::Store {
 public:
  explicit FaultyStore(std::unique_ptr<store::Store> store) : store_(std::move(store)) {}

  void FailNextWrite(WriteFault fault) { Exchange(fault); }

  Status Transact(Mode mode, const Work& work) override {
    const std::optional<WriteFault> fault = mode == Mode::kWrite ? Exchange({}) : std::nullopt;
    if (!fault) return store_->Transact(mode, work);
    const auto error =
        Fail(fault == WriteFault::kFailed ? ErrorCode::kIo : ErrorCode::kCommitUnknown, "injected");
    TARN_TRY(store_->Transact(mode, [&](store::Transaction& tx) -> Status {
      TARN_TRY(work(tx));
      return fault == WriteFault::kUnknownAndLanded ? Status() : error;
    }));
    return error;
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

}  // namespace tarn::catalog
