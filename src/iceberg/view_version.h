#pragma once

#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "base/clock.h"
#include "base/properties.h"
#include "iceberg/ids.h"
#include "iceberg/unknown_fields.h"

namespace tarn::iceberg {

struct SqlRepresentation {
  std::string sql;
  std::string dialect;
  UnknownFields unknown;
};

struct UnknownRepresentation {
  std::string type;
  UnknownFields unknown;
};

using ViewRepresentation = std::variant<SqlRepresentation, UnknownRepresentation>;

struct ViewVersion {
  ViewVersionId id{};
  Timestamp timestamp;
  SchemaId schema_id{};
  Properties summary;
  std::vector<ViewRepresentation> representations;
  std::optional<std::string> default_catalog;
  std::vector<std::string> default_namespace;
  UnknownFields unknown;
};

// Equal for versions that differ only in id and timestamp.
std::string Signature(const ViewVersion& version);

// Of its SQL texts, in lower case.
std::multiset<std::string> Dialects(const ViewVersion& version);

}  // namespace tarn::iceberg
