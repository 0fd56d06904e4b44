#pragma once

#include <string>
#include <string_view>

#include "api/door/names.h"
#include "base/text.h"

namespace tarn::api::admin {

inline Result<std::optional<std::int64_t>> ReadCount(const http::Request& request,
                                                     std::string_view name) {
  const std::optional<std::string> text = request.Query(name);
  if (!text) return std::nullopt;
  const std::int64_t count = ParseInteger<std::int64_t>(*text).value_or(-1);
  if (count < 0) return Invalid("{} must be a whole number", name);
  return count;
}

inline Result<std::int64_t> ReadId(const Exchange& exchange, std::string_view parameter) {
  const auto id = ParseInteger<std::int64_t>(exchange.params[parameter]);
  if (!id) return Invalid("The id in the path must be a whole number");
  return *id;
}

// `table` or `view`.
inline std::string KindWord(catalog::EntryKind kind) { return FoldCase(catalog::Display(kind)); }

template <class Service>
Route AdminRoute(std::string_view method, std::string_view path,
                 Reply (*serve)(Service&, const Exchange&), Service& service,
                 Needs needs = Audience::kAdministrator) {
  return {
      .method = std::string(method),
      .pattern = fmt::format("/admin/v1{}", path),
      .needs = needs,
      .serve = [serve, &service](const Exchange& exchange) { return serve(service, exchange); }};
}

}  // namespace tarn::api::admin
