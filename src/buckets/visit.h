#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "buckets/backend.h"
#include "buckets/rules.h"
#include "store/buckets.h"

namespace tarn::buckets {

// An object that is expected to exist.
struct Selector {
  ObjectName id;
  std::optional<std::int64_t> generation;  // With another one, it counts as missing.
  Conditions conditions;
};

access::Scope ScopeOf(const store::BucketRecord& bucket);

// One caller inside one transaction: the steps that operations are made of, each with its check of
// rights. A bucket that is missing is kNotFound for anyone, since all projects share the names.
class Visit {
 public:
  Visit(const Backend& backend, store::Transaction& tx, const access::Principal& caller)
      : backend_(backend), tx_(tx), caller_(caller) {}

  Result<store::BucketRecord> Bucket(std::string_view name,
                                     const access::Permission& permission) const;

  // The right to one object, and to list those whose names start with `prefix`. Only a pass makes
  // these differ from the right on the bucket.
  Status Require(const ObjectName& id, const access::Permission& permission) const;
  Status RequireRightToList(const ObjectName& prefix) const;

  // For an upload whose name is not known yet.
  Status RequireRightToCreate(std::string_view bucket) const;

  // Fails with kNotFound, or with kPreconditionFailed.
  Result<ObjectRecord> Object(const Selector& selector, const access::Permission& permission) const;

  // Whether `object` may be written now. To replace one takes the right to delete as well.
  Status Admit(const NewObject& object) const;

  // Admits it, checks its claims, and writes it as a new generation.
  Result<ObjectRecord> Put(const NewObject& object, const store::Contents& contents) const;

  // Tell `known` once the transaction is over.
  Status Delete(const Selector& selector) const;

 private:
  Result<storage::Coverage> Redeem(std::string_view bucket,
                                   const access::Permission& permission) const;

  const Backend& backend_;
  store::Transaction& tx_;
  const access::Principal& caller_;
};

}  // namespace tarn::buckets
