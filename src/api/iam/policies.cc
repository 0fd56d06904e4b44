#include <array>

#include "api/door/names.h"
#include "api/door/policy_verbs.h"
#include "api/iam/operations.h"

namespace tarn::api::iam {
namespace {

template <PolicyVerb verb>
Reply OnProject(const Services& services, const Exchange& exchange) {
  const std::string project(exchange.params["project"]);
  return verb(services.policies, exchange, services.policies.Project(exchange.caller, project));
}

template <PolicyVerb verb>
Reply OnNamespace(const Services& services, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(CallOf(services.registry, exchange));
  return verb(services.policies, exchange,
              services.metastore.LocatePolicy(call, NamespaceIn(exchange)));
}

template <PolicyVerb verb>
Reply OnEntry(const Services& services, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(CallOf(services.registry, exchange));
  const std::optional<std::string_view> table = exchange.params.Find("table");
  const auto kind = table ? catalog::EntryKind::kTable : catalog::EntryKind::kView;
  const catalog::EntryName name = EntryIn(exchange, table ? "table" : "view");
  return verb(services.policies, exchange, services.metastore.LocatePolicy(call, kind, name));
}

// clang-format off
constexpr auto kPolicyOperations = std::to_array<Operation>({
    {"POST", "/v1/projects/{project}:getIamPolicy",       access::kProjectsGetPolicy, OnProject<GetPolicy>},
    {"POST", "/v1/projects/{project}:setIamPolicy",       access::kProjectsSetPolicy, OnProject<SetPolicy>},
    {"POST", "/v1/projects/{project}:testIamPermissions", Audience::kSignedIn,        OnProject<TestPermissions>},

    {"POST", "/admin/v1/catalogs/{prefix}/namespaces/{namespace}/getIamPolicy",       access::kNamespacesGetPolicy, OnNamespace<GetPolicy>},
    {"POST", "/admin/v1/catalogs/{prefix}/namespaces/{namespace}/setIamPolicy",       access::kNamespacesSetPolicy, OnNamespace<SetPolicy>},
    {"POST", "/admin/v1/catalogs/{prefix}/namespaces/{namespace}/testIamPermissions", Audience::kSignedIn,          OnNamespace<TestPermissions>},

    {"POST", "/admin/v1/catalogs/{prefix}/namespaces/{namespace}/tables/{table}/getIamPolicy",       access::kTablesGetPolicy, OnEntry<GetPolicy>},
    {"POST", "/admin/v1/catalogs/{prefix}/namespaces/{namespace}/tables/{table}/setIamPolicy",       access::kTablesSetPolicy, OnEntry<SetPolicy>},
    {"POST", "/admin/v1/catalogs/{prefix}/namespaces/{namespace}/tables/{table}/testIamPermissions", Audience::kSignedIn,      OnEntry<TestPermissions>},

    {"POST", "/admin/v1/catalogs/{prefix}/namespaces/{namespace}/views/{view}/getIamPolicy",       access::kTablesGetPolicy, OnEntry<GetPolicy>},
    {"POST", "/admin/v1/catalogs/{prefix}/namespaces/{namespace}/views/{view}/setIamPolicy",       access::kTablesSetPolicy, OnEntry<SetPolicy>},
    {"POST", "/admin/v1/catalogs/{prefix}/namespaces/{namespace}/views/{view}/testIamPermissions", Audience::kSignedIn,      OnEntry<TestPermissions>},
});
// clang-format on

}  // namespace

Operations PolicyOperations() { return kPolicyOperations; }

}  // namespace tarn::api::iam
