#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "disk.h"

namespace tarn::simulation {

// The files as engines see them, on disk and in an object store, with no faults.
class Lake {
 public:
  explicit Lake(Disk& disk) : disk_(disk) {}

  enum class Care : std::uint8_t { kSynced, kNotSynced };
  void Put(std::string_view uri, std::string_view bytes, Care care = Care::kSynced);
  std::optional<std::string> Get(std::string_view uri) const;
  void Delete(std::string_view uri);

 private:
  Disk& disk_;
  std::map<std::string, std::string, std::less<>> objects_;
};

}  // namespace tarn::simulation
