#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "base/location.h"
#include "catalog/catalog.h"
#include "catalog/metadata.h"
#include "iceberg/avro/manifest_list.h"
#include "storage/object_store.h"

namespace tarn::catalog {

struct Walk {
  // Asked about each manifest and manifest list. If empty, none is read or visited.
  std::function<Result<bool>(const Location&)> may_read;
  std::function<Status(const Location&)> visit;

  // Passes over the files that a manifest only records as deleted.
  bool live_only = false;

  // If set, is given each path that is not visited because it lies outside the fence.
  std::function<void(std::string_view)> fenced_off;

  // If set, says which of a list's manifests need no look.
  std::function<bool(const iceberg::ManifestFile&)> is_known;
};

inline Result<bool> AnyFile(const Location& /*file*/) { return true; }

// The manifests and lists that a walk could not look into.
struct Blind {
  std::size_t missing = 0;
  std::size_t unreadable = 0;  // Damaged, encrypted, fenced off or not permitted.
};

// Visits the files inside the catalog's fence that `metadata` reaches, some perhaps twice. A file
// comes after all that it names, and `file`, which holds the metadata, comes last: a purge that is
// cut short can therefore start over. Stops at a visit's error or a fault of the storage.
Result<Blind> WalkFiles(storage::ObjectStore& files, const Catalog& catalog,
                        const Metadata& metadata, std::string_view file, const Walk& walk);

}  // namespace tarn::catalog
