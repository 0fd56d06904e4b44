#pragma once

#include <functional>

#include "storage/local_disk.h"
#include "support/faulty_store.h"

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
  Result<storage::Syncs> BeginCreate(const Location& location, std::string_view bytes) override {
    if (before_create) TARN_TRY(before_create(location));
    return disk_.BeginCreate(location, bytes);
  }
  Status CreateInPieces(const Location& location, const storage::Pieces& next) override {
    if (before_create) TARN_TRY(before_create(location));
    return disk_.CreateInPieces(location, next);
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
  Result<storage::HeldPath> LocalPath(const Location& location) override {
    return disk_.LocalPath(location);
  }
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
  storage::LocalDisk disk_{storage::SyncThreads()};
};

}  // namespace tarn::catalog
