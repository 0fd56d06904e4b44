#pragma once

#include <chrono>

#include "base/background_task.h"
#include "catalog/backend.h"
#include "catalog/borrowings.h"

namespace tarn::catalog {

// Work in the background: ending what was dropped, purges, and pruning old receipts. Thread-safe.
class Janitor {
 public:
  Janitor(const Backend& backend, Borrowings& borrowings);

  // Starts a round and waits for it, but not so long that a client would give up.
  void RunNow();

 private:
  BackgroundTask task_;
};

}  // namespace tarn::catalog
