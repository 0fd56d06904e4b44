#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "api/door/route.h"

namespace tarn::api::admin {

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
