#include "buckets/objects.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "base/on_exit.h"
#include "base/text.h"

namespace tarn::buckets {
namespace {

using access::Principal;
using store::Transaction;

constexpr std::int64_t kMaxComponents = std::numeric_limits<std::int32_t>::max();

Result<ObjectRecord> CopyWithin(const Visit& visit, const Selector& source, NewObject& target) {
  ObjectRecord original = TARN_TRY(visit.Object(source, access::kObjectsGet));
  if (target.description == Description()) target.description = std::move(original.description);
  return visit.Put(target, original.contents);
}

Result<store::Contents> Concatenate(std::span<OpenObject> sources, BlobWriter& blob) {
  std::int64_t components = 0;
  for (OpenObject& source : sources) {
    TARN_TRY(source.reader.ReadAll([&](std::string_view piece) { return blob.Append(piece); }));
    components += std::max<std::int64_t>(source.record.contents.components, 1);
  }
  store::Contents contents = blob.contents();
  contents.components = std::min(components, kMaxComponents);
  return contents;
}

}  // namespace

Result<ObjectRecord> ObjectWriter::Finish() {
  const store::Contents contents = blob_->contents();
  ObjectRecord record;
  TARN_TRY(blob_->Commit([&](Transaction& tx) -> Status {
    record = TARN_TRY(Visit(backend_, tx, caller_).Put(object_, contents));
    return {};
  }));
  return record;
}

Result<ObjectRecord> Objects::Get(const Principal& caller, const Selector& selector) const {
  return backend_.store.Read([&](Transaction& tx) {
    return Visit(backend_, tx, caller).Object(selector, access::kObjectsGet);
  });
}

Result<OpenObject> Objects::Open(const Principal& caller, const Selector& selector) const {
  return std::move(TARN_TRY(OpenAll(caller, {&selector, 1})).front());
}

Result<std::string> Objects::BlobPath(const ObjectRecord& object) const {
  return backend_.blobs.RealPath(object.contents);
}

// A blob may be reclaimed between the reading of its row and the opening of its file. The row has
// then changed, and garbage never comes back: a blob that is missed twice is lost.
Result<std::vector<OpenObject>> Objects::OpenAll(const Principal& caller,
                                                 std::span<const Selector> selectors) const {
  for (std::string missed;;) {
    std::vector<ObjectRecord> records;
    TARN_TRY(backend_.store.Read([&](Transaction& tx) -> Status {
      for (const Selector& selector : selectors) {
        records.push_back(
            TARN_TRY(Visit(backend_, tx, caller).Object(selector, access::kObjectsGet)));
      }
      return {};
    }));
    std::vector<OpenObject> opened;
    for (ObjectRecord& record : records) {
      Result<BlobReader> reader = backend_.blobs.Open(record.contents);
      if (FailedWith(reader, ErrorCode::kNotFound)) {
        if (std::exchange(missed, record.contents.blob) != record.contents.blob) break;
        return Fail(ErrorCode::kIo, "Cannot read {}: blob {} is missing from the data directory",
                    Printable(record.id.Uri()), missed);
      }
      BlobReader found = TARN_TRY(std::move(reader));
      opened.push_back({.record = std::move(record), .reader = std::move(found)});
    }
    if (opened.size() == selectors.size()) return opened;
  }
}

Result<Listing> Objects::List(const Principal& caller, std::string_view bucket,
                              const ListQuery& query) const {
  if (!IsUtf8(query.delimiter)) return Invalid("A delimiter must be UTF-8");
  return backend_.store.Read([&](Transaction& tx) -> Result<Listing> {
    TARN_TRY(Visit(backend_, tx, caller)
                 .RequireRightToList({.bucket = std::string(bucket), .name = query.prefix}));
    return ListPage(tx, bucket, query);
  });
}

Status Objects::RequireRightToCreate(const Principal& caller, std::string_view bucket) const {
  return backend_.store.Read(
      [&](Transaction& tx) { return Visit(backend_, tx, caller).RequireRightToCreate(bucket); });
}

Status Objects::Admit(const Principal& caller, const NewObject& object) const {
  return backend_.store.Read(
      [&](Transaction& tx) { return Visit(backend_, tx, caller).Admit(object); });
}

Result<ObjectWriter> Objects::Create(const Principal& caller, NewObject object) {
  TARN_TRY(Admit(caller, object));
  std::unique_ptr<BlobWriter> blob = TARN_TRY(backend_.blobs.Create());
  return ObjectWriter(backend_, caller, std::move(object), std::move(blob));
}

Result<ObjectRecord> Objects::Describe(const Principal& caller, const Selector& selector,
                                       const DescriptionEdit& edit) {
  return backend_.store.Write([&](Transaction& tx) -> Result<ObjectRecord> {
    ObjectRecord object =
        TARN_TRY(Visit(backend_, tx, caller).Object(selector, access::kObjectsUpdate));
    object.description = edit.ApplyTo(std::move(object.description));
    TARN_TRY(CheckDescription(object.description));
    ++object.metageneration;
    object.updated = backend_.clock.Now();
    TARN_TRY(store::PutObject(tx, object));
    return object;
  });
}

Status Objects::Delete(const Principal& caller, const Selector& selector) {
  const OnExit forget([&] { backend_.known.Remove(selector.id.Uri()); });
  return backend_.store.Write(
      [&](Transaction& tx) { return Visit(backend_, tx, caller).Delete(selector); });
}

Result<ObjectRecord> Objects::Copy(const Principal& caller, const Selector& source,
                                   NewObject target) {
  return backend_.store.Write(
      [&](Transaction& tx) { return CopyWithin(Visit(backend_, tx, caller), source, target); });
}

Result<ObjectRecord> Objects::Move(const Principal& caller, const Selector& source,
                                   NewObject target) {
  if (source.id == target.id) return Invalid("An object cannot be moved to its own name");
  const OnExit forget([&] { backend_.known.Remove(source.id.Uri()); });
  return backend_.store.Write([&](Transaction& tx) -> Result<ObjectRecord> {
    const Visit visit(backend_, tx, caller);
    ObjectRecord moved = TARN_TRY(CopyWithin(visit, source, target));
    TARN_TRY(visit.Delete(source));
    return moved;
  });
}

Result<ObjectRecord> Objects::Compose(const Principal& caller, std::span<const Selector> sources,
                                      const NewObject& target, Sources fate) {
  if (sources.empty() || sources.size() > kMaxComposeSources) {
    return Invalid("An object is composed of 1 to {} others, not {}", kMaxComposeSources,
                   sources.size());
  }
  TARN_TRY(Admit(caller, target));
  std::vector<OpenObject> opened = TARN_TRY(OpenAll(caller, sources));
  const std::unique_ptr<BlobWriter> blob = TARN_TRY(backend_.blobs.Create(Digest::Md5::kWithout));
  const store::Contents contents = TARN_TRY(Concatenate(opened, *blob));

  const std::span<const OpenObject> spent(opened.data(),
                                          fate == Sources::kDelete ? opened.size() : 0);
  const OnExit forget([&] {
    for (const OpenObject& source : spent) backend_.known.Remove(source.record.id.Uri());
  });
  ObjectRecord composite;
  TARN_TRY(blob->Commit([&](Transaction& tx) -> Status {
    const Visit visit(backend_, tx, caller);
    composite = TARN_TRY(visit.Put(target, contents));
    for (const OpenObject& source : spent) {
      const Status deleted =
          visit.Delete({.id = source.record.id, .generation = source.record.generation});
      if (!FailedWith(deleted, ErrorCode::kNotFound)) TARN_TRY(deleted);
    }
    return {};
  }));
  return composite;
}

}  // namespace tarn::buckets
