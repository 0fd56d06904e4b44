#pragma once

#include <string_view>

#include "api/door/names.h"
#include "base/json/object.h"
#include "catalog/metastore.h"
#include "scan/planner.h"

namespace tarn::vending {
class Vendor;
}  // namespace tarn::vending

namespace tarn::api::rest {

using catalog::EntryKind;

// A request to one catalog.
struct Request {
  const Exchange& exchange;
  catalog::Metastore& metastore;
  scan::Planner& planner;
  vending::Vendor& vendor;
  catalog::Call call;
  EntryKind kind;  // Of the route, where tables and views have one each.

  // From the path.
  catalog::NamespaceName Namespace() const;
  catalog::EntryName Entry() const;

  // A query parameter that is true or false, in any letter case. False if absent.
  Result<bool> Flag(std::string_view name) const;
};

Result<catalog::Call> ReadCall(const catalog::Registry& registry, const Exchange& exchange);

// The TableIdentifier under `key`.
Result<catalog::EntryName> ReadIdentifier(JsonObject parent, std::string_view key);

}  // namespace tarn::api::rest
