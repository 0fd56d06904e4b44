#pragma once

#include <initializer_list>
#include <string_view>

#include "storage/coverage.h"
#include "support/matchers.h"

namespace tarn::vending {

using Uris = std::initializer_list<std::string_view>;

inline storage::Coverage Reading(Uris folders, Uris holes = {}) {
  storage::Coverage coverage;
  for (const auto uri : folders) coverage.folders.push_back(Must(Location::Parse(uri)));
  for (const auto uri : holes) coverage.holes.push_back(Must(Location::Parse(uri)));
  return coverage;
}

inline storage::Coverage Writing(Uris folders, Uris holes = {}) {
  storage::Coverage coverage = Reading(folders, holes);
  coverage.writable = true;
  return coverage;
}

}  // namespace tarn::vending
