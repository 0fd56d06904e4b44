#include "buckets/visit.h"

#include "base/text.h"

namespace tarn::buckets {
namespace {

std::unexpected<Error> NotCovered(std::string_view what) {
  return Fail(ErrorCode::kForbidden,
              "A vended token is good only for its table's objects, not for {}. A client that has "
              "credentials of its own uses them if it sends X-Iceberg-Access-Delegation: none",
              Printable(what));
}

}  // namespace

access::Scope ScopeOf(const store::BucketRecord& bucket) {
  return {.project = bucket.project, .bucket = bucket.name};
}

Result<store::BucketRecord> Visit::Bucket(std::string_view name,
                                          const access::Permission& permission) const {
  store::BucketRecord bucket = TARN_TRY(store::GetBucket(tx_, name));
  TARN_TRY(
      backend_.authorizer.Require(caller_, permission, ScopeOf(bucket), "bucket " + bucket.name));
  return bucket;
}

Status Visit::Require(const ObjectName& id, const access::Permission& permission) const {
  if (caller_.pass.empty()) {
    TARN_TRY(Bucket(id.bucket, permission));
  } else if (!TARN_TRY(Redeem(id.bucket, permission)).HasFile(id.Uri())) {
    return NotCovered(id.Uri());
  }
  return {};
}

Status Visit::RequireRightToList(const ObjectName& prefix) const {
  if (caller_.pass.empty()) return Require(prefix, access::kObjectsList);
  if (TARN_TRY(Redeem(prefix.bucket, access::kObjectsList)).HasAll(prefix.Uri())) return {};
  return NotCovered("all that start with " + prefix.Uri());
}

Status Visit::RequireRightToCreate(std::string_view bucket) const {
  if (caller_.pass.empty()) return Require({.bucket = std::string(bucket)}, access::kObjectsCreate);
  TARN_TRY(Redeem(bucket, access::kObjectsCreate));
  return {};
}

Result<storage::Coverage> Visit::Redeem(std::string_view bucket,
                                        const access::Permission& permission) const {
  TARN_TRY(store::GetBucket(tx_, bucket));
  if (!backend_.redeem) return storage::Coverage();
  storage::Coverage coverage = TARN_TRY(backend_.redeem(tx_, caller_));
  if (coverage.writable || permission.name == access::kObjectsGet.name ||
      permission.name == access::kObjectsList.name) {
    return coverage;
  }
  return Fail(ErrorCode::kForbidden, "Permission {} denied: this vended token only reads",
              permission.name);
}

Result<ObjectRecord> Visit::Object(const Selector& selector,
                                   const access::Permission& permission) const {
  const ObjectName& id = selector.id;
  TARN_TRY(Require(id, permission));
  std::optional<ObjectRecord> object = TARN_TRY(store::FindObject(tx_, id));
  if (!object || selector.generation.value_or(object->generation) != object->generation) {
    return Fail(ErrorCode::kNotFound, "No such object: {}/{}{}", id.bucket, Printable(id.name),
                selector.generation ? fmt::format("#{}", *selector.generation) : "");
  }
  TARN_TRY(CheckConditions(selector.conditions, object->generation, object->metageneration));
  return *std::move(object);
}

Status Visit::Admit(const NewObject& object) const {
  TARN_TRY(Require(object.id, access::kObjectsCreate));
  TARN_TRY(CheckObjectName(object.id.name));
  TARN_TRY(CheckDescription(object.description));
  const std::optional<ObjectRecord> former = TARN_TRY(store::FindObject(tx_, object.id));
  if (!former) return CheckConditions(object.conditions, 0, 0);
  TARN_TRY(CheckConditions(object.conditions, former->generation, former->metageneration));
  return Require(object.id, access::kObjectsDelete);
}

Result<ObjectRecord> Visit::Put(const NewObject& object, const store::Contents& contents) const {
  TARN_TRY(Admit(object));
  TARN_TRY(CheckClaims(object.claims, contents));
  const Timestamp now = backend_.clock.Now();
  const std::int64_t generation = TARN_TRY(store::NextGeneration(tx_, object.id.bucket, now));
  ObjectRecord record{.id = object.id,
                      .description = object.description,
                      .contents = contents,
                      .generation = generation,
                      .created = now,
                      .updated = now};
  TARN_TRY(store::PutObject(tx_, record));
  return record;
}

Status Visit::Delete(const Selector& selector) const {
  TARN_TRY(Object(selector, access::kObjectsDelete));
  return store::DeleteObject(tx_, selector.id);
}

}  // namespace tarn::buckets
