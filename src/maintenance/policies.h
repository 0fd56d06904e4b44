#pragma once

#include <optional>
#include <string>
#include <variant>

#include "catalog/entry.h"
#include "catalog/resolve.h"
#include "maintenance/rules.h"
#include "store/upkeep_policies.h"

namespace tarn::maintenance {

using Policy = store::UpkeepPolicyRecord;

// The project of the call's catalog, or something in that catalog.
using PolicyPlace = std::variant<std::monostate, catalog::NamespaceName, catalog::EntryName>;

struct PolicyInForce {
  Policy policy;
  std::string source = "default";  // Or table, table-property, namespace or project.
};

// Knows nothing of a table's properties.
Result<PolicyInForce> NearestPolicy(store::Transaction& tx, access::Scope scope);

// Who has upkeep done in the background, and by which rules. The nearest policy counts, whole.
// Thread-safe.
class Policies {
 public:
  explicit Policies(const catalog::Backend& backend) : backend_(backend) {}

  // Takes the rights to update the tables there and their data. Without a policy, the place goes
  // back to inheriting one.
  Status Set(const catalog::Call& call, const PolicyPlace& place,
             const std::optional<Policy>& policy);

  // For a project or a namespace.
  Result<PolicyInForce> At(const catalog::Call& call, const PolicyPlace& place) const;

  // Google's property turns upkeep on, unless the table has a policy of its own.
  Result<PolicyInForce> Of(const catalog::Entry& table) const;

 private:
  Result<access::Scope> Locate(store::Transaction& tx, const catalog::Call& call,
                               const PolicyPlace& place,
                               const access::Permission& permission) const;

  const catalog::Backend& backend_;
};

// The policy's settings, and over them the table's retention.
Result<Rules> RulesOf(const Policy& policy, const catalog::Entry& table);

}  // namespace tarn::maintenance
