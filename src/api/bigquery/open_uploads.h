#pragma once

#include <array>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "api/bigquery/loads.h"
#include "base/crypto.h"

namespace tarn::api::bq {

constexpr std::size_t kMaxOpenUploads = 200;
constexpr std::chrono::hours kUploadPatience{1};

struct OpenUpload {
  std::mutex mutex;  // Guards the rest. A request that was cut may overlap with its repeat.
  LoadJob load;
  std::shared_ptr<query::SpoolFile> file;  // Null once the job has been submitted.
};

// Resumable uploads, which do not outlast the server. Thread-safe.
class OpenUploads {
 public:
  Result<std::string> Add(const Request& request, std::shared_ptr<OpenUpload> upload) {
    const std::scoped_lock lock(mutex_);
    Expire();
    if (slots_.size() >= kMaxOpenUploads) {
      // Those that have ended are kept only in case their last reply was lost.
      std::erase_if(slots_, [](const auto& each) {
        return each.second.upload.use_count() == 1 && !each.second.upload->file;
      });
    }
    if (slots_.size() >= kMaxOpenUploads) {
      return Fail(ErrorCode::kOverloaded, "{} uploads are open already", kMaxOpenUploads);
    }
    std::string id = Hex(RandomBytes(16));
    slots_.emplace(KeyOf(request, id), Slot{std::move(upload), std::chrono::steady_clock::now()});
    return id;
  }

  Result<std::shared_ptr<OpenUpload>> Find(const Request& request, std::string_view id) {
    const std::scoped_lock lock(mutex_);
    Expire();
    const auto slot = slots_.find(KeyOf(request, id));
    if (slot == slots_.end()) return Fail(ErrorCode::kNotFound, "There is no such upload");
    slot->second.used = std::chrono::steady_clock::now();
    return slot->second.upload;
  }

 private:
  struct Slot {
    std::shared_ptr<OpenUpload> upload;
    std::chrono::steady_clock::time_point used;
  };

  static std::array<std::string, 3> KeyOf(const Request& request, std::string_view id) {
    return {request.exchange.caller.email, request.project(), std::string(id)};
  }

  void Expire() {
    std::erase_if(slots_, [now = std::chrono::steady_clock::now()](const auto& each) {
      return each.second.upload.use_count() == 1 && now - each.second.used > kUploadPatience;
    });
  }

  std::mutex mutex_;
  std::map<std::array<std::string, 3>, Slot> slots_;
};

}  // namespace tarn::api::bq
