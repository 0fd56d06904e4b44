#pragma once

#include <variant>
#include <vector>

#include "access/permission.h"
#include "catalog/names.h"
#include "iceberg/table_commit.h"
#include "iceberg/view_commit.h"

namespace tarn::catalog {

using Commit = std::variant<iceberg::TableCommit, iceberg::ViewCommit>;

EntryKind KindOf(const Commit& commit);

// Whether the commit completes a staged create.
bool IsCreate(const Commit& commit);

// Whether the commit carries a snapshot id or a table UUID that its client made up for it.
bool IsUnique(const Commit& commit);

// What it takes to send the commit to an existing entry.
std::vector<access::Permission> PermissionsFor(const Commit& commit);

}  // namespace tarn::catalog
