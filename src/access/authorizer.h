#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "access/permission.h"
#include "access/principal.h"
#include "access/scope.h"
#include "store/store.h"

namespace tarn::access {

// The one check behind every door. It holds all policies, roles and groups in memory, so a check
// never waits for I/O and may be made inside a transaction. Thread-safe.
class Authorizer {
 public:
  static Result<std::unique_ptr<Authorizer>> Open(store::Store& store);
  virtual ~Authorizer() = default;

  virtual bool Allows(const Principal& caller, const Permission& permission,
                      const Scope& scope) const = 0;

  // Fails with kForbidden, naming the permission and `resource` (`table shop.sales`, say). The
  // message is the same whether or not that exists.
  Status Require(const Principal& caller, const Permission& permission, const Scope& scope,
                 std::string_view resource) const;
  Status RequireOnProject(const Principal& caller, const Permission& permission,
                          std::string_view project) const;

  // The tables and views whose own policies give the caller that permission.
  virtual std::vector<store::EntryId> EntriesGranting(const Principal& caller,
                                                      const Permission& permission) const = 0;

  // Whoever changes policies, roles or groups in the store calls one of these before answering,
  // also after a failure. If the store cannot be read, what it might have revoked is denied.
  virtual Status ReloadPolicy(const Scope& scope) = 0;
  virtual Status ReloadAll() = 0;
};

// Fails with kForbidden.
Status RequireAdministrator(const Principal& caller);

}  // namespace tarn::access
