#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "api/door/route.h"
#include "base/text.h"
#include "catalog/call.h"
#include "catalog/registry.h"

// What the paths of Tarn's own routes name. They spell it as Iceberg's do.
namespace tarn::api {

// Levels joined by the unit separator, as paths and queries have them.
inline catalog::NamespaceName SplitNamespace(std::string_view joined) {
  if (joined.empty()) return {};
  const std::vector<std::string_view> levels = Split(joined, '\x1f');
  return {levels.begin(), levels.end()};
}

// To the catalog that the path's `{prefix}` names, or the default one of its `{project}`.
inline Result<catalog::Call> CallOf(const catalog::Registry& registry, const Exchange& exchange) {
  const auto project = exchange.params.Find("project");
  catalog::CatalogPtr target =
      TARN_TRY(project ? registry.FindProject(*project) : registry.Find(exchange.params["prefix"]));
  return catalog::Call{.catalog = std::move(target), .caller = exchange.caller};
}

inline catalog::NamespaceName NamespaceIn(const Exchange& exchange) {
  return SplitNamespace(exchange.params["namespace"]);
}

// `parameter` is `table` or `view`.
inline catalog::EntryName EntryIn(const Exchange& exchange, std::string_view parameter = "table") {
  return {.space = NamespaceIn(exchange), .name = std::string(exchange.params[parameter])};
}

}  // namespace tarn::api
