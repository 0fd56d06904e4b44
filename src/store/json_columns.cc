#include "store/json_columns.h"

#include <boost/json/serialize.hpp>

#include "base/json/object.h"
#include "base/json/parse.h"

namespace tarn::store {

std::string PropertiesColumn(const Properties& properties) {
  return boost::json::serialize(ToJson(properties));
}

Properties ReadPropertiesColumn(const std::string& column) {
  return FromJson<Properties>(ParseJson(column).value(), "column").value();
}

std::string ListColumn(std::span<const std::string> items) {
  return boost::json::serialize(ToJson(items));
}

std::vector<std::string> ReadListColumn(const std::string& column) {
  return FromJson<std::vector<std::string>>(ParseJson(column).value(), "column").value();
}

}  // namespace tarn::store
