#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace tarn {

using Timestamp = std::chrono::sys_time<std::chrono::milliseconds>;

constexpr Timestamp FromMillis(std::int64_t millis) {
  return Timestamp(std::chrono::milliseconds(millis));
}
constexpr std::int64_t ToMillis(Timestamp time) { return time.time_since_epoch().count(); }

// RFC 3339 in UTC, such as 2026-01-31T12:00:00.000Z.
std::string FormatTimestamp(Timestamp time);

// Wall-clock time, which may step backwards. Thread-safe.
class Clock {
 public:
  virtual ~Clock() = default;
  virtual Timestamp Now() const = 0;
};

const Clock& SystemClock();

}  // namespace tarn
