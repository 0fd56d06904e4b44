#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/location.h"

namespace tarn::storage {

// What the URIs of all files beneath `folder` start with.
inline std::string PrefixOf(const Location& folder) {
  return folder.name().empty() ? folder.uri() : folder.uri() + "/";
}

// The files that an engine may be let at: those beneath `folders`, but not beneath `holes`.
struct Coverage {
  std::vector<Location> folders;  // None lies in another.
  std::vector<Location> holes;    // Each lies in one of the folders.
  bool writable = false;          // Which includes deleting.

  // These take a URI as a bucket spells it, which need not be a Location's.

  bool HasFile(std::string_view uri) const {
    const auto holds = [&](const Location& folder) { return uri.starts_with(PrefixOf(folder)); };
    return std::ranges::any_of(folders, holds) && std::ranges::none_of(holes, holds);
  }

  // Whether it has every file whose URI starts so.
  bool HasAll(std::string_view prefix) const {
    return HasFile(prefix) && std::ranges::none_of(holes, [&](const Location& hole) {
             return PrefixOf(hole).starts_with(prefix);
           });
  }
};

}  // namespace tarn::storage
