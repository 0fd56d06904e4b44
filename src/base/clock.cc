#include "base/clock.h"

#include <fmt/chrono.h>

namespace tarn {

std::string FormatTimestamp(Timestamp time) { return fmt::format("{:%FT%T}Z", time); }

const Clock& SystemClock() {
  struct System final : Clock {
    Timestamp Now() const override {
      return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
    }
  };
  static const System clock;
  return clock;
}

}  // namespace tarn
