#pragma once

#include <chrono>
#include <random>
#include <thread>

namespace tarn::catalog {

constexpr int kMaxSwapAttempts = 20;

// Runs `attempt` again while it sets its argument, which says that another server's commit took the
// swap from it. The pauses are random, so that two servers do not keep in step.
template <class Attempt>
auto UntilSwapped(const Attempt& attempt) {
  for (int attempts = 1;; ++attempts) {
    bool lost = false;
    auto outcome = attempt(lost);
    if (!lost || attempts == kMaxSwapAttempts) return outcome;
    std::random_device random;
    std::this_thread::sleep_for(
        std::chrono::microseconds(std::uniform_int_distribution(0, 1000 * (attempts - 1))(random)));
  }
}

}  // namespace tarn::catalog
