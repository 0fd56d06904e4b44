#pragma once

#include <span>
#include <string>

#include "catalog/backend.h"
#include "catalog/entry.h"

namespace tarn::catalog {

// Deletes the metadata files that a commit pushed out of the table's log, if the table has
// `write.metadata.delete-after-commit.enabled`. The commit has landed, so a failure is only logged.
void DeleteExpiredMetadata(const Backend& backend, const Catalog& catalog, const Entry& table,
                           std::span<const std::string> files);

}  // namespace tarn::catalog
