#include "cli/client/admin_paths.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

std::string PathInCatalog(const PolicyTarget& target) {
  if (target.name.empty()) return "";
  std::vector<std::string_view> parts = Split(target.name, '.');
  std::string entry;
  if (target.kind != "namespace") {
    entry = fmt::format("/{}s/{}", target.kind, http::Escape(parts.back()));
    parts.pop_back();
  }
  return "/namespaces/" + http::Escape(fmt::to_string(fmt::join(parts, "\x1f"))) + entry;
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
  return CatalogPath({target.project, target.catalog}, client) + PathInCatalog(target);
}

std::string RestPath(const PolicyTarget& target, const AdminClient& client) {
  return "/iceberg/v1/" + http::Escape(PrefixOf({target.project, target.catalog}, client)) +
         PathInCatalog(target);
}

std::string ProjectPath(const std::optional<std::string>& project, const AdminClient& client) {
  return "/v1/projects/" + http::Escape(client.Project(project));
}

boost::json::object IdentifierOf(std::string_view dotted) {
  const std::vector<std::string_view> parts = Split(dotted, '.');
  return {{"namespace", boost::json::array(parts.begin(), parts.end() - 1)},
          {"name", parts.back()}};
}

Result<std::string> DottedName(const boost::json::value& identifier) {
  auto parts = TARN_TRY(Field<std::vector<std::string>>(identifier, "namespace"));
  if (auto name = Field<std::string>(identifier, "name")) parts.push_back(*std::move(name));
  return fmt::to_string(fmt::join(parts, "."));
}

std::string DescribeTarget(const PolicyTarget& target, const AdminClient& client) {
  if (target.name.empty()) return "project " + client.Project(target.project);
  return fmt::format("{} {}", target.kind, Printable(target.name));
}

}  // namespace tarn::cli
