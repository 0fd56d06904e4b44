#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/client/admin_client.h"

// From names as they are typed to the paths of the server's own routes, already escaped.
namespace tarn::cli {

struct CatalogChoice {
  std::optional<std::string> project;
  std::optional<std::string> catalog;  // The project's default one if left out.
};

// Something in a catalog, or without a name the project itself.
struct PolicyTarget {
  std::optional<std::string> project;
  std::optional<std::string> catalog;
  std::string kind;  // namespace, table or view.
  std::string name;  // Its parts are joined by dots.
};

// What clients call the catalog.
std::string PrefixOf(const CatalogChoice& choice, const AdminClient& client);

std::string CatalogPath(const CatalogChoice& choice, const AdminClient& client);

// Of a project, or of a namespace, table or view.
std::string TargetPath(const PolicyTarget& target, const AdminClient& client);

// Of the same in Iceberg's API, where the catalog stands in for the project.
std::string RestPath(const PolicyTarget& target, const AdminClient& client);

// Under Google's /v1.
std::string ProjectPath(const std::optional<std::string>& project, const AdminClient& client);

// From a dotted name to the `namespace` and `name` that bodies have, and back. A namespace has no
// `name`.
boost::json::object IdentifierOf(std::string_view dotted);
Result<std::string> DottedName(const boost::json::value& identifier);

// Such as `table shop.sales`.
std::string DescribeTarget(const PolicyTarget& target, const AdminClient& client);

}  // namespace tarn::cli
