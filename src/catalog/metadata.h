#pragma once

#include <string>
#include <variant>

#include "base/properties.h"
#include "base/text.h"
#include "catalog/names.h"
#include "iceberg/table_metadata.h"
#include "iceberg/view_metadata.h"

namespace tarn::catalog {

using Metadata = std::variant<iceberg::TableMetadata, iceberg::ViewMetadata>;

inline EntryKind KindOf(const Metadata& metadata) {
  return std::holds_alternative<iceberg::TableMetadata>(metadata) ? EntryKind::kTable
                                                                  : EntryKind::kView;
}

inline const std::string& UuidOf(const Metadata& metadata) {
  return std::visit([](const auto& each) -> const std::string& { return each.uuid; }, metadata);
}

inline const std::string& LocationOf(const Metadata& metadata) {
  return std::visit([](const auto& each) -> const std::string& { return each.location; }, metadata);
}

inline const Properties& PropertiesOf(const Metadata& metadata) {
  return std::visit([](const auto& each) -> const Properties& { return each.properties; },
                    metadata);
}

// Google's.
constexpr std::string_view kUpkeepProperty = "gcp.biglake.table-management.enabled";

inline bool AsksForUpkeep(const Metadata& metadata) {
  const auto value = FindProperty(PropertiesOf(metadata), kUpkeepProperty);
  return value && EqualsIgnoringAsciiCase(*value, "true") && KindOf(metadata) == EntryKind::kTable;
}

}  // namespace tarn::catalog
