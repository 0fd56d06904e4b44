#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

#include "base/check.h"
#include "base/result.h"

// For the lists of schemas, specs, sort orders, snapshots and view versions.
namespace tarn::iceberg {

// Null if no item has that id.
template <class T>
const T* FindById(const std::vector<std::shared_ptr<const T>>& items, decltype(T::id) id) {
  const auto found = std::ranges::find(items, id, &T::id);
  return found == items.end() ? nullptr : found->get();
}

// Some item must have that id.
template <class T>
const T& GetById(const std::vector<std::shared_ptr<const T>>& items, decltype(T::id) id) {
  const T* item = FindById(items, id);
  Check(item != nullptr);
  return *item;
}

// Refuses a repeated id; `noun` says what the items are.
template <class T>
Result<std::vector<decltype(T::id)>> SortedIds(const std::vector<std::shared_ptr<const T>>& items,
                                               std::string_view noun) {
  std::vector<decltype(T::id)> ids;
  ids.reserve(items.size());
  for (const auto& item : items) ids.push_back(item->id);
  std::ranges::sort(ids);
  if (const auto repeated = std::ranges::adjacent_find(ids); repeated != ids.end()) {
    return Invalid("More than one {} has the id {}", noun, *repeated);
  }
  return ids;
}

}  // namespace tarn::iceberg
