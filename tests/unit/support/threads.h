#pragma once

#include <thread>

namespace tarn {

// Returns once another thread has made `condition` true. For a state that nothing signals, such as
// the length of a queue.
template <class Condition>
void Await(const Condition& condition) {
  while (!condition()) std::this_thread::yield();
}

}  // namespace tarn
