#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/properties.h"

namespace tarn::store {

// Small maps and lists are kept in one column, as JSON. Reading one that is damaged throws.
std::string PropertiesColumn(const Properties& properties);
Properties ReadPropertiesColumn(const std::string& column);

std::string ListColumn(std::span<const std::string> items);
std::vector<std::string> ReadListColumn(const std::string& column);

}  // namespace tarn::store
