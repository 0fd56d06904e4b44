#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

namespace tarn {

// A mutex for every key, which takes memory only while someone holds or awaits it.
class KeyedMutex {
 public:
  class Guard {
   public:
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard();

   private:
    friend KeyedMutex;
    Guard(KeyedMutex& owner, std::vector<std::string> keys);

    KeyedMutex& owner_;
    std::vector<std::string> keys_;
  };

  // Takes the keys in one order for all callers, so it cannot deadlock with itself. Not re-entrant.
  [[nodiscard]] Guard Lock(std::vector<std::string> keys) { return {*this, std::move(keys)}; }

 private:
  struct Slot {
    std::mutex mutex;
    int users = 0;
  };

  void Acquire(const std::string& key);
  void Release(const std::string& key);

  std::mutex mutex_;
  std::unordered_map<std::string, Slot> slots_;
};

}  // namespace tarn
