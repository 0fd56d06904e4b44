#pragma once

#include <cstdint>
#include <iterator>
#include <random>
#include <string>

#include <fmt/format.h>

namespace tarn::simulation {

// Chance that a seed repeats. The standard's distributions differ between libraries.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  Dice Fork() { return Dice(engine_()); }
  std::uint64_t Below(std::uint64_t limit) { return engine_() % limit; }
  bool OneIn(std::uint64_t odds) { return Below(odds) == 0; }

  template <class Range>
  auto Pick(const Range& items) {
    return *std::next(std::begin(items), static_cast<std::ptrdiff_t>(Below(std::size(items))));
  }

  std::string Uuid() {
    const std::uint64_t bits = engine_();
    return fmt::format("{:08x}-0000-4000-8000-{:012x}", bits >> 32U, bits & 0xffff'ffffU);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace tarn::simulation
