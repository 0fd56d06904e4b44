#pragma once

#include <functional>
#include <string>

#include "access/policy.h"
#include "base/result.h"
#include "cli/client/admin_client.h"
#include "cli/client/admin_paths.h"

namespace tarn::cli {

// The policy of one resource, on the server.
class RemotePolicy {
 public:
  // `client` must outlive the object.
  RemotePolicy(const PolicyTarget& target, AdminClient& client);

  // Such as "table sales.orders".
  const std::string& resource() const { return resource_; }

  Result<access::Policy> Read() const;

  // Reads, edits and writes, and starts again whenever another writer came between. `edit` says
  // whether it changed anything, and so does the result.
  Result<bool> Change(const std::function<bool(access::Policy&)>& edit) const;

 private:
  Status Write(const access::Policy& policy) const;

  AdminClient& client_;
  std::string resource_;
  std::string stem_;  // The path of its methods, up to their names.
};

}  // namespace tarn::cli
