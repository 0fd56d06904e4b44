#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace tarn::iceberg {

// A list being edited by key, which keeps its order. The usual commit looks up a key or two, so
// those scan; a commit that does more pays for an index once, and is never quadratic.
template <class T, auto kKeyOf>
class KeyedList {
 public:
  using Key = std::remove_cvref_t<std::invoke_result_t<decltype(kKeyOf), const T&>>;

  explicit KeyedList(std::vector<T> items) : items_(std::move(items)), erased_(items_.size()) {}

  // Null if there is none. Valid until the next Append.
  const T* Find(const Key& key) {
    if (!index_ && ++scans_ <= kMaxScans) {
      for (auto item = items_.rbegin(); item != items_.rend(); ++item) {
        if (std::invoke(kKeyOf, *item) == key) return &*item;
      }
      return nullptr;
    }
    const auto found = Indexed().find(key);
    return found == Indexed().end() ? nullptr : &items_[found->second];
  }

  void Append(T item) {
    if (index_) index_->emplace(std::invoke(kKeyOf, item), items_.size());
    items_.push_back(std::move(item));
    erased_.push_back(false);
  }

  // Whether there was such an item. It stays alive until Release.
  bool Erase(const Key& key) {
    const auto [first, last] = Indexed().equal_range(key);
    if (first == last) return false;
    for (auto entry = first; entry != last; ++entry) erased_[entry->second] = true;
    Indexed().erase(first, last);
    return true;
  }

  void Replace(T item) {
    Erase(std::invoke(kKeyOf, item));
    Append(std::move(item));
  }

  std::optional<Key> HighestKey() {
    if (Indexed().empty()) return std::nullopt;
    return Indexed().rbegin()->first;
  }

  template <class Visit>
  void ForEach(const Visit& visit) const {
    for (std::size_t i = 0; i < items_.size(); ++i) {
      if (!erased_[i]) visit(items_[i]);
    }
  }

  std::vector<T> Release() && {
    if (!index_) return std::move(items_);
    std::vector<T> kept;
    kept.reserve(index_->size());
    for (std::size_t i = 0; i < items_.size(); ++i) {
      if (!erased_[i]) kept.push_back(std::move(items_[i]));
    }
    return kept;
  }

 private:
  using Index = std::multimap<Key, std::size_t>;
  static constexpr int kMaxScans = 16;

  Index& Indexed() {
    if (index_) return *index_;
    Index& index = index_.emplace();
    for (std::size_t i = 0; i < items_.size(); ++i)
      index.emplace(std::invoke(kKeyOf, items_[i]), i);
    return index;
  }

  std::vector<T> items_;
  std::vector<bool> erased_;  // All false while there is no index.
  std::optional<Index> index_;
  int scans_ = 0;
};

}  // namespace tarn::iceberg
