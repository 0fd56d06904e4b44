#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "catalog/backend.h"
#include "catalog/call.h"
#include "catalog/names.h"

namespace tarn::catalog {

constexpr std::size_t kMaxMatches = 1000;

struct Match {
  std::optional<EntryKind> kind;  // None for a namespace, which has no `name.name`.
  EntryName name;
};

struct Matches {
  std::vector<Match> found;  // In order of name.
  bool more = false;
};

// The namespaces, tables and views that the caller may see, and whose own names contain `text` in
// any letter case. In `shop.sal`, what is before the last dot must end the name of the namespace
// above. A name with a dot of its own is found by any part without one. Whole names are the
// last to be left out.
Result<Matches> Search(const Backend& backend, const Call& call, std::string_view text,
                       std::size_t limit);

}  // namespace tarn::catalog
