#include "iceberg/view_version.h"

#include "base/text.h"
#include "iceberg/signature.h"

namespace tarn::iceberg {
namespace {

void SignRepresentation(std::string& signature, const SqlRepresentation& representation) {
  Sign(signature, "sql", representation.dialect, representation.sql);
}

void SignRepresentation(std::string& signature, const UnknownRepresentation& representation) {
  Sign(signature, representation.type, representation.unknown.text);
}

}  // namespace

std::string Signature(const ViewVersion& version) {
  std::string signature;
  Sign(signature, version.schema_id, version.default_catalog.has_value(),
       version.default_catalog.value_or(""), version.default_namespace.size(),
       version.summary.size());
  for (const std::string& level : version.default_namespace) Sign(signature, level);
  for (const auto& [key, value] : version.summary) Sign(signature, key, value);
  for (const ViewRepresentation& representation : version.representations) {
    std::visit([&](const auto& held) { SignRepresentation(signature, held); }, representation);
  }
  return signature;
}

std::multiset<std::string> Dialects(const ViewVersion& version) {
  std::multiset<std::string> dialects;
  for (const ViewRepresentation& representation : version.representations) {
    if (const auto* sql = std::get_if<SqlRepresentation>(&representation)) {
      dialects.insert(FoldCase(sql->dialect));
    }
  }
  return dialects;
}

}  // namespace tarn::iceberg
