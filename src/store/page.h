#pragma once

#include <cstdint>
#include <limits>
#include <string>

namespace tarn::store {

// A stretch of a listing in order of name. Each costs the same, however far in it lies.
struct Page {
  std::string after;
  std::int64_t limit = std::numeric_limits<std::int64_t>::max();
};

}  // namespace tarn::store
