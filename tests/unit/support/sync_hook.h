#pragma once

#include <filesystem>
#include <functional>

namespace tarn {

constexpr int kSkipSync = -1;

// Sees the path of each file about to be synced, and returns the errno to fail with, or 0, or
// kSkipSync for a success that costs nothing.
extern std::function<int(const std::filesystem::path&)> before_sync;

}  // namespace tarn
