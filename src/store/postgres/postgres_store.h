#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "store/postgres/membership.h"
#include "store/store.h"

namespace tarn::store::postgres {

// Creates or upgrades the schema, and joins the servers that share the database. All their writes
// take turns, so each runs as if alone and the change log is in order of commit.
Result<std::unique_ptr<Store>> OpenStore(const std::string& url, MembershipOptions options);

// For the server that holds this data directory.
Result<std::unique_ptr<Store>> OpenStore(const std::string& url,
                                         const std::filesystem::path& data_dir);

}  // namespace tarn::store::postgres
