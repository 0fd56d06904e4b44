#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/bigquery/routes.h"
#include "api/door/google.h"

namespace tarn::api::bq {

constexpr std::string_view kServicePath = "/bigquery/v2/";

struct Request {
  const Services& services;
  const Exchange& exchange;

  const http::Request& http() const { return exchange.request; }
  std::string project() const { return std::string(exchange.params["project"]); }
  catalog::NamespaceName Dataset() const { return {std::string(exchange.params["dataset"])}; }
  catalog::EntryName Table() const {
    return {.space = Dataset(), .name = std::string(exchange.params["table"])};
  }

  // To the project's default catalog.
  Result<catalog::Call> Call() const;

  // The etag of If-Match, unless any will do.
  std::optional<std::string> Etag() const;

  Result<catalog::PageRequest> Page() const;

  // Whether the body is all that the resource is to have, and not only what is to change.
  bool Replaces() const { return http().method == "PUT"; }

  // Refuses a `datasetReference` or `tableReference` that names something other than the path.
  Status CheckReference(JsonObject reference) const;
};

struct Operation {
  std::string_view id;  // In the discovery document, such as `tables.get`.
  std::string_view method;
  std::string_view path;  // After kServicePath.
  Needs needs;
  Reply (*serve)(const Request&);
  // Its query parameters, as `name:type` with spaces between. bq refuses to send any other.
  std::string_view parameters;
};

using Operations = std::span<const Operation>;

Operations DatasetOperations();
Operations TableOperations();
Operations ProjectOperations();
Operations PolicyOperations();
Operations JobOperations();
Operations ResultOperations();
Operations StreamingOperations();

// tabledata.list with the schema, among Tarn's own routes.
Route OwnRowsRoute(const Services& services);

// From which bq learns the API each time it runs.
boost::json::object Discovery(std::span<const Operation> operations, std::string_view origin);

}  // namespace tarn::api::bq
