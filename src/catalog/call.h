#pragma once

#include <optional>
#include <string>

#include "access/principal.h"
#include "catalog/catalog.h"

namespace tarn::catalog {

// One request to one catalog, through any door.
struct Call {
  CatalogPtr catalog;
  access::Principal caller;

  // For a change: a digest of all that the request said, equal for a copy that is sent again.
  std::string fingerprint;
  std::optional<std::string> idempotency_key;

  // The server acts by itself, on the word of manifests that anyone may have written. It then reads
  // only the files that the table owns.
  bool own_files_only = false;
};

}  // namespace tarn::catalog
