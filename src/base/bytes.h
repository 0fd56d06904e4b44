#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

namespace tarn {

constexpr std::size_t kKiB = 1024;
constexpr std::size_t kMiB = 1024 * kKiB;

// Immutable bytes that a cache and any number of replies hold at once.
using SharedBytes = std::shared_ptr<const std::string>;

inline SharedBytes Share(std::string bytes) {
  return std::make_shared<const std::string>(std::move(bytes));
}

}  // namespace tarn
