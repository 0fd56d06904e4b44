#include "cli/admin_paths.h"

#include <span>

#include <fmt/ranges.h>

#include "base/text.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

std::string NamespacePath(std::span<const std::string_view> levels) {
  return "/namespaces/" + http::Escape(fmt::to_string(fmt::join(levels, "\x1f")));
}

}  // namespace

std::string PrefixOf(const CatalogChoice& choice, const AdminClient& client) {
  const std::string project = client.Project(choice.project);
  const std::string catalog = choice.catalog.value_or(project);
  return catalog == project ? project : project + "." + catalog;
}

std::string CatalogPath(const CatalogChoice& choice, const AdminClient& client) {
  return "/admin/v1/catalogs/" + http::Escape(PrefixOf(choice, client));
}

std::string TargetPath(const PolicyTarget& target, const AdminClient& client) {
  if (target.name.empty())
    return "/admin/v1/projects/" + http::Escape(client.Project(target.project));
  const std::string catalog = CatalogPath({target.project, target.catalog}, client);
  const std::vector<std::string_view> parts = Split(target.name, '.');
  if (target.kind == "namespace") return catalog + NamespacePath(parts);
  return fmt::format("{}{}/{}s/{}", catalog,
                     NamespacePath(std::span(parts).first(parts.size() - 1)), target.kind,
                     http::Escape(parts.back()));
}

std::string DescribeTarget(const PolicyTarget& target, const AdminClient& client) {
  if (target.name.empty()) return "project " + client.Project(target.project);
  return fmt::format("{} {}", target.kind, Printable(target.name));
}

}  // namespace tarn::cli
