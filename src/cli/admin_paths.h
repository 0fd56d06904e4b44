#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/admin_client.h"
#include "cli/command.h"

// From names as they are typed to the paths of the server's own routes, already escaped.
namespace tarn::cli {

// What clients call the catalog.
std::string PrefixOf(const CatalogChoice& choice, const AdminClient& client);

std::string CatalogPath(const CatalogChoice& choice, const AdminClient& client);

// Of a project, or of a namespace, table or view.
std::string TargetPath(const PolicyTarget& target, const AdminClient& client);

// Such as `table shop.sales`.
std::string DescribeTarget(const PolicyTarget& target, const AdminClient& client);

}  // namespace tarn::cli
