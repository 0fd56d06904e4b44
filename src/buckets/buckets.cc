#include "buckets/buckets.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "buckets/visit.h"
#include "storage/cloud_settings.h"
#include "store/catalogs.h"
#include "store/changes.h"
#include "store/projects.h"

namespace tarn::buckets {
namespace {

using access::Principal;
using store::Transaction;

constexpr std::size_t kMaxRegionBytes = 63;

Result<BucketRecord> BucketIf(const Visit& visit, std::string_view name,
                              const access::Permission& permission, const Conditions& conditions) {
  BucketRecord bucket = TARN_TRY(visit.Bucket(name, permission));
  TARN_TRY(CheckConditions(conditions, /*generation=*/1, bucket.metageneration));
  return bucket;
}

Status RequireNotGoogles(Transaction& tx, const std::string& name) {
  for (const store::CatalogRecord& catalog : TARN_TRY(store::ListCatalogs(tx))) {
    const std::vector<std::string> taken =
        storage::GoogleBuckets(catalog.storage, catalog.warehouse, catalog.allowed_locations);
    if (!std::ranges::contains(taken, name)) continue;
    return Fail(ErrorCode::kAlreadyExists, "Bucket already exists, in Google's cloud: {}", name);
  }
  return {};
}

}  // namespace

std::optional<std::string> Buckets::ProjectOf(std::string_view bucket) const {
  const std::scoped_lock lock(mutex_);
  const auto found = projects_.find(bucket);
  return found == projects_.end() ? std::nullopt : std::optional(found->second);
}

Result<BucketRecord> Buckets::Create(const Principal& caller, BucketRecord wanted) {
  TARN_TRY(backend_.authorizer.RequireOnProject(caller, access::kBucketsCreate, wanted.project));
  TARN_TRY(CheckBucketName(wanted.name));
  TARN_TRY(CheckLabels(wanted.labels));
  if (wanted.location.size() > kMaxRegionBytes || !IsPrintable(wanted.location)) {
    return Invalid("A bucket's location must be at most {} printable bytes", kMaxRegionBytes);
  }
  wanted.created = wanted.updated = backend_.clock.Now();
  TARN_TRY(ChangeNames(wanted.name, [&](Transaction& tx) -> Status {
    wanted.project_number = TARN_TRY(store::GetProject(tx, wanted.project)).number;
    TARN_TRY(RequireNotGoogles(tx, wanted.name));
    if (!TARN_TRY(store::InsertBucket(tx, wanted))) {
      return Fail(ErrorCode::kAlreadyExists, "Bucket already exists: {}", wanted.name);
    }
    return Record(tx, caller, wanted, "create");
  }));
  return wanted;
}

Result<BucketRecord> Buckets::Get(const Principal& caller, std::string_view name,
                                  const Conditions& conditions) const {
  return backend_.store.Read([&](Transaction& tx) {
    return BucketIf(Visit(backend_, tx, caller), name, access::kBucketsGet, conditions);
  });
}

Result<std::string> Buckets::LocationOf(const Principal& caller, std::string_view name) const {
  return backend_.store.Read([&](Transaction& tx) -> Result<std::string> {
    return TARN_TRY(Visit(backend_, tx, caller).Bucket(name, access::kObjectsList)).location;
  });
}

Result<std::vector<BucketRecord>> Buckets::List(const Principal& caller,
                                                std::string_view project) const {
  TARN_TRY(backend_.authorizer.RequireOnProject(caller, access::kBucketsList, project));
  return backend_.store.Read([&](Transaction& tx) -> Result<std::vector<BucketRecord>> {
    TARN_TRY(store::GetProject(tx, project));
    return store::ListBuckets(tx, project);
  });
}

Result<BucketRecord> Buckets::Relabel(const Principal& caller, std::string_view name,
                                      const Edit& labels, const Conditions& conditions) {
  return backend_.store.Write([&](Transaction& tx) -> Result<BucketRecord> {
    BucketRecord bucket =
        TARN_TRY(BucketIf(Visit(backend_, tx, caller), name, access::kBucketsUpdate, conditions));
    bucket.labels = labels.ApplyTo(std::move(bucket.labels));
    TARN_TRY(CheckLabels(bucket.labels));
    ++bucket.metageneration;
    bucket.updated = backend_.clock.Now();
    TARN_TRY(store::UpdateBucket(tx, bucket));
    TARN_TRY(Record(tx, caller, bucket, "update"));
    return bucket;
  });
}

Status Buckets::Delete(const Principal& caller, std::string_view name,
                       const Conditions& conditions) {
  return ChangeNames(std::string(name), [&](Transaction& tx) -> Status {
    const BucketRecord bucket =
        TARN_TRY(BucketIf(Visit(backend_, tx, caller), name, access::kBucketsDelete, conditions));
    if (TARN_TRY(store::HasObjects(tx, name))) {
      return Fail(ErrorCode::kNotEmpty, "The bucket you tried to delete is not empty: {}", name);
    }
    TARN_TRY(store::DeleteUploadsTo(tx, name));
    TARN_TRY(store::DeleteBucket(tx, name));
    return Record(tx, caller, bucket, "delete");
  });
}

access::Policies::Locate Buckets::LocatePolicy(const Principal& caller, std::string name) const {
  using Purpose = access::Policies::Purpose;
  return [this, &caller, name = std::move(name)](Transaction& tx,
                                                 Purpose purpose) -> Result<access::Resource> {
    const access::Permission& permission =
        purpose == Purpose::kGet ? access::kBucketsGetPolicy : access::kBucketsSetPolicy;
    const BucketRecord bucket =
        TARN_TRY(purpose == Purpose::kTest ? store::GetBucket(tx, name)
                                           : Visit(backend_, tx, caller).Bucket(name, permission));
    return access::Resource{.scope = ScopeOf(bucket), .name = "gs://" + name};
  };
}

Status Buckets::Reload() {
  decltype(projects_) projects;
  for (BucketRecord& bucket : TARN_TRY(backend_.store.Read(&store::ListAllBuckets))) {
    projects.emplace(std::move(bucket.name), std::move(bucket.project));
  }
  const std::scoped_lock lock(mutex_);
  projects_ = std::move(projects);
  return {};
}

// Memory follows the store also after a fault, which may have been a success. The policy must go
// with its bucket, or a namesake would inherit it.
Status Buckets::ChangeNames(const std::string& name, const store::Store::Work& work) {
  const std::scoped_lock changing(change_mutex_);
  Status written = backend_.store.Write(work);
  if (!written && IsRefusal(written.error().code)) return written;
  const Status policy = backend_.authorizer.ReloadPolicy({.bucket = name});
  const Status reloaded = Reload().and_then([&] { return Status(policy); });
  if (!written || reloaded) return written;
  return Fail(ErrorCode::kCommitUnknown, "{}", reloaded.error().message);
}

Status Buckets::Record(Transaction& tx, const Principal& caller, const BucketRecord& bucket,
                       std::string_view verb) const {
  return store::AppendChange(tx, {.at = backend_.clock.Now(),
                                  .principal = caller.email,
                                  .project = bucket.project,
                                  .action = fmt::format("bucket.{}", verb),
                                  .resource = "gs://" + bucket.name});
}

}  // namespace tarn::buckets
