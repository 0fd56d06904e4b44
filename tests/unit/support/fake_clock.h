#pragma once

#include <atomic>

#include "base/clock.h"

namespace tarn {

class FakeClock final : public Clock {
 public:
  Timestamp Now() const override { return FromMillis(millis_); }
  void Advance(std::chrono::milliseconds by) { millis_ += by.count(); }

 private:
  std::atomic<std::int64_t> millis_ = 1'800'000'000'000;
};

}  // namespace tarn
