#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/transaction.h"

namespace tarn::store {

struct ProjectRecord {
  std::string id;
  std::int64_t number = 0;
  std::string display_name;
  Timestamp created;
};

// Fails with kNoSuchCatalog.
Result<ProjectRecord> GetProject(Transaction& tx, std::string_view id);

// In order of id.
Result<std::vector<ProjectRecord>> ListProjects(Transaction& tx);
Status InsertProject(Transaction& tx, std::string_view id, Timestamp now,
                     std::string_view display_name = "");
Status DeleteProject(Transaction& tx, std::string_view id);

}  // namespace tarn::store
