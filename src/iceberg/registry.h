#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"
#include "iceberg/ids.h"
#include "iceberg/keyed_list.h"

namespace tarn::iceberg {

// The schemas, specs, sort orders or view versions of a commit in progress. Adding one with the
// Signature of another gives that other's id.
template <class T>
class Registry {
 public:
  using Id = decltype(T::id);
  using Item = std::shared_ptr<const T>;

  // `noun`, a literal, is what errors call an item.
  Registry(std::string_view noun, std::vector<Item> items)
      : noun_(noun), items_(std::move(items)) {}

  // Null if there is none. Stays valid until Release, even if the item is removed.
  const T* Find(Id id) {
    const Item* item = items_.Find(id);
    return item == nullptr ? nullptr : item->get();
  }

  // One more than the highest id, and at least `lowest`.
  Result<Id> NextId(Id lowest) {
    const std::optional<Id> highest = items_.HighestKey();
    if (!highest) return lowest;
    if (*highest == Id{std::numeric_limits<std::int32_t>::max()}) {
      return Invalid("Cannot add a {}: no id is left", noun_);
    }
    return std::max(lowest, Id{std::to_underlying(*highest) + 1});
  }

  // Stores `item` under the unused `id`, and returns true, unless an equal one is there.
  bool Add(T item, Id id) {
    std::string signature = Signature(item);
    Signatures& known = KnownSignatures();
    if (const auto equal = known.lower_bound(signature);
        equal != known.end() && equal->first == signature) {
      last_added_ = equal->second;
      return false;
    }
    item.id = id;
    last_added_ = id;
    known.emplace(std::move(signature), id);
    items_.Append(std::make_shared<const T>(std::move(item)));
    return true;
  }

  // Whether there was such an item.
  bool Remove(Id id) {
    const T* item = Find(id);
    if (item == nullptr) return false;
    if (signatures_) {
      auto entry = signatures_->lower_bound(Signature(*item));
      while (entry->second != id) ++entry;
      signatures_->erase(entry);
    }
    return items_.Erase(id);
  }

  // Turns kLastAdded into the id of the latest Add.
  Result<Id> Resolve(Id id) const {
    if (id != kLastAdded<Id>) return id;
    if (!last_added_) return Invalid("Cannot set last added {0}: no {0} has been added", noun_);
    return *last_added_;
  }

  std::vector<Item> Release() && { return std::move(items_).Release(); }

 private:
  // Another writer may have stored equal items; the first of them counts.
  using Signatures = std::multimap<std::string, Id>;

  Signatures& KnownSignatures() {
    if (signatures_) return *signatures_;
    Signatures& signatures = signatures_.emplace();
    items_.ForEach([&](const Item& item) { signatures.emplace(Signature(*item), item->id); });
    return signatures;
  }

  std::string_view noun_;
  KeyedList<Item, &T::id> items_;
  std::optional<Signatures> signatures_;  // Made by the first Add.
  std::optional<Id> last_added_;
};

}  // namespace tarn::iceberg
