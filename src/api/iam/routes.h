#pragma once

#include "access/authorizer.h"
#include "access/custom_roles.h"
#include "access/identity/accounts.h"
#include "access/policies.h"
#include "api/door/route.h"
#include "catalog/metastore.h"
#include "catalog/registry.h"

namespace tarn::api::iam {

// Each must outlive the routes.
struct Services {
  catalog::Registry& registry;
  catalog::Metastore& metastore;
  access::Authorizer& authorizer;
  access::Policies& policies;
  access::CustomRoles& roles;
  access::Accounts& accounts;
};

// What gcloud uses of Google's IAM, Resource Manager and Service Usage APIs, at Google's paths, and
// the policies of namespaces, tables and views, under /admin/v1.
Routes MakeRoutes(const Services& services);

}  // namespace tarn::api::iam
