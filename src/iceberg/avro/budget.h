#pragma once

#include <algorithm>
#include <cstddef>

#include "base/bytes.h"
#include "base/result.h"

namespace tarn::iceberg::avro {

// A file may decode to kBaseDecodedBytes plus kMaxExpansion times its size, up to kMaxDecodedBytes.
constexpr std::size_t kBaseDecodedBytes = 64 * kMiB;
constexpr std::size_t kMaxExpansion = 1000;
constexpr std::size_t kMaxDecodedBytes = 1024 * kMiB;

// Bounds the memory and time that reading one file takes. Whatever a count, a compressed block or a
// schema can multiply is paid for before it is made.
class Budget {
 public:
  explicit Budget(std::size_t file_bytes)
      : limit_(std::min(kBaseDecodedBytes + (kMaxExpansion * file_bytes), kMaxDecodedBytes)) {}

  std::size_t left() const { return limit_ - spent_; }

  Status Spend(std::size_t bytes) {
    if (bytes > left()) {
      return Fail(ErrorCode::kTooLarge, "The file decodes to more than {} bytes", limit_);
    }
    spent_ += bytes;
    return {};
  }

 private:
  std::size_t limit_;
  std::size_t spent_ = 0;
};

}  // namespace tarn::iceberg::avro
