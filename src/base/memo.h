#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace tarn {

// A few named values, each made once. Thread-safe.
class Memo {
 public:
  // Null if it has not been made. Never waits for one that is being made.
  SharedBytes Find(std::string_view name) const {
    const std::scoped_lock lock(mutex_);
    const auto found = values_.find(name);
    return found == values_.end() ? nullptr : found->second;
  }

  // `make` returns a string, and must not call this.
  template <class Make>
  SharedBytes FindOrMake(std::string_view name, const Make& make) {
    const std::scoped_lock making(make_mutex_);
    if (SharedBytes found = Find(name)) return found;
    SharedBytes made = Share(make());
    const std::scoped_lock lock(mutex_);
    values_.emplace(name, made);
    return made;
  }

 private:
  std::mutex make_mutex_;
  mutable std::mutex mutex_;
  std::map<std::string, SharedBytes, std::less<>> values_;
};

}  // namespace tarn
