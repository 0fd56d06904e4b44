#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/policies.h"
#include "buckets/backend.h"
#include "buckets/rules.h"
#include "store/buckets.h"

namespace tarn::buckets {

using store::BucketRecord;

// The server's buckets. Each belongs to a project, and all share one space of names. Every change
// enters the change log. Thread-safe.
class Buckets {
 public:
  explicit Buckets(const Backend& backend) : backend_(backend) {}

  // Reads the buckets' names. Call it before anything else, and when another server changes them.
  Status Refresh() {
    const std::scoped_lock changing(change_mutex_);
    return Reload();
  }

  // Never waits for the store.
  std::optional<std::string> ProjectOf(std::string_view bucket) const;

  // Takes the name, project, location and labels from `wanted`.
  Result<BucketRecord> Create(const access::Principal& caller, BucketRecord wanted);

  Result<BucketRecord> Get(const access::Principal& caller, std::string_view name,
                           const Conditions& conditions = {}) const;

  // Like Get, for a caller who may only list its objects and is told where they are.
  Result<std::string> LocationOf(const access::Principal& caller, std::string_view name) const;

  // In order of name.
  Result<std::vector<BucketRecord>> List(const access::Principal& caller,
                                         std::string_view project) const;

  Result<BucketRecord> Relabel(const access::Principal& caller, std::string_view name,
                               const Edit& labels, const Conditions& conditions = {});

  // Fails with kNotEmpty while it has objects. Unfinished uploads go with it.
  Status Delete(const access::Principal& caller, std::string_view name,
                const Conditions& conditions = {});

  // The result refers to `caller`.
  access::Policies::Locate LocatePolicy(const access::Principal& caller, std::string name) const;

 private:
  Status Reload();
  Status ChangeNames(const std::string& name, const store::Store::Work& work);
  Status Record(store::Transaction& tx, const access::Principal& caller, const BucketRecord& bucket,
                std::string_view verb) const;

  const Backend& backend_;
  std::mutex change_mutex_;   // Held across a creation or deletion and the reload that follows it.
  mutable std::mutex mutex_;  // Guards `projects_`.
  std::map<std::string, std::string, std::less<>> projects_;
};

}  // namespace tarn::buckets
