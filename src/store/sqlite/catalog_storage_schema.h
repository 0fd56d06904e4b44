#pragma once

#include <string_view>

namespace tarn::store::sqlite {

constexpr std::string_view kCatalogStorageSchema = R"sql(
ALTER TABLE catalogs ADD COLUMN storage TEXT NOT NULL DEFAULT '{}';
)sql";

}  // namespace tarn::store::sqlite
