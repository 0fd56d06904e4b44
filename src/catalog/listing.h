#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "catalog/names.h"

namespace tarn::catalog {

// Asks for names in order, starting after `after`.
struct PageRequest {
  std::string after;
  std::optional<std::size_t> size;  // Empty for all that remain.
};

// What lies directly in a namespace.
struct Listing {
  NamespaceName space;  // As it was created.
  std::vector<std::string> names;
  bool more = false;
};

}  // namespace tarn::catalog
