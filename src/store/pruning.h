#pragma once

#include <cstdint>
#include <stop_token>

#include "store/store.h"

namespace tarn::store {

// Repeats `prune`, which deletes up to a given number of rows and says how many, until it is done.
// Commits wait behind each step, so steps are short. Leaves `what` to any other server that is at
// it.
template <class Prune>
Status PruneInSteps(Store& store, std::string_view what, const std::stop_token& stop,
                    const Prune& prune) {
  constexpr std::int64_t kRowsPerStep = 1000;
  const auto step = [&](Transaction& tx) { return prune(tx, kRowsPerStep); };
  const auto lease = TARN_TRY(store.peers().TryLease(fmt::format("prune {}", what)));
  while (lease && lease->IsHeld() && !stop.stop_requested()) {
    if (TARN_TRY(store.Write(step)) < kRowsPerStep) break;
  }
  return {};
}

}  // namespace tarn::store
