#include "buckets/files.h"

#include <utility>

#include "base/bytes.h"
#include "storage/schemes.h"

namespace tarn::buckets {
namespace {

Result<ObjectName> ObjectAt(const Location& location) {
  std::optional<std::string> bucket = storage::BucketOf(location);
  if (!bucket) return Fail(ErrorCode::kUnsupported, "{} is in no bucket", location.uri());
  return ObjectName{.bucket = *std::move(bucket), .name = std::string(location.path().substr(1))};
}

// To the catalog, an unknown outcome means that a table may have changed, and a file is not a
// table.
std::unexpected<Error> AsFileError(Error error) {
  if (error.code == ErrorCode::kCommitUnknown) error.code = ErrorCode::kIo;
  return std::unexpected(std::move(error));
}

}  // namespace

Result<std::string> Files::Read(const Location& location, std::size_t max_bytes) {
  const ObjectName id = TARN_TRY(ObjectAt(location));
  const KnownObjects::Moment since = known_.Now();
  OpenObject object = TARN_TRY(objects_.Open(caller_, {.id = id}));
  const std::uint64_t size = object.record.contents.size;
  if (size > max_bytes) {
    return Fail(ErrorCode::kTooLarge, "{} has {} bytes, and the limit is {}", location.uri(), size,
                max_bytes);
  }
  std::string bytes(size, '\0');
  TARN_TRY(object.reader.Read(0, bytes));
  known_.Add(location.uri(), since);
  return bytes;
}

Status Files::Create(const Location& location, std::string_view bytes) {
  return CreateInPieces(location, [&] { return std::string(std::exchange(bytes, {})); });
}

Status Files::CreateInPieces(const Location& location, const storage::Pieces& next) {
  const ObjectName id = TARN_TRY(ObjectAt(location));
  const KnownObjects::Moment since = known_.Now();
  const Result<ObjectRecord> made =
      objects_.Create(caller_, {.id = id, .conditions = {.generation = 0}})
          .and_then([&](ObjectWriter writer) -> Result<ObjectRecord> {
            for (;;) {
              const std::string piece = TARN_TRY(next());
              if (piece.empty()) return writer.Finish();
              TARN_TRY(writer.Append(piece));
            }
          });
  if (FailedWith(made, ErrorCode::kPreconditionFailed)) {
    return Fail(ErrorCode::kAlreadyExists, "Cannot create {}: it exists", location.uri());
  }
  if (!made) return AsFileError(made.error());
  known_.Add(location.uri(), since);
  return {};
}

Status Files::Remove(const Location& location) {
  const ObjectName id = TARN_TRY(ObjectAt(location));
  const Status deleted = objects_.Delete(caller_, {.id = id});
  if (deleted || FailedWith(deleted, ErrorCode::kNotFound)) return {};
  return AsFileError(deleted.error());
}

Result<bool> Files::Exists(const Location& location) {
  const ObjectName id = TARN_TRY(ObjectAt(location));
  const KnownObjects::Moment since = known_.Now();
  Result<ObjectRecord> object = objects_.Get(caller_, {.id = id});
  if (FailedWith(object, ErrorCode::kNotFound)) return false;
  TARN_TRY(std::move(object));
  known_.Add(location.uri(), since);
  return true;
}

Result<storage::FolderListing> Files::List(const Location& folder) {
  const ObjectName id = TARN_TRY(ObjectAt(folder));
  ListQuery query{.prefix = id.name.empty() ? "" : id.name + "/", .delimiter = "/"};
  const std::size_t start = query.prefix.size();
  storage::FolderListing listing;
  while (true) {
    const Listing page = TARN_TRY(objects_.List(caller_, id.bucket, query));
    for (const ObjectRecord& each : page.objects) {
      TARN_TRY(listing.Add(each.id.name.substr(start),
                           static_cast<std::int64_t>(each.contents.size), each.updated));
    }
    for (const std::string& name : page.folders) TARN_TRY(listing.Add(name.substr(start)));
    if (!page.next) return listing;
    query.from = *page.next;
  }
}

Result<storage::HeldPath> Files::LocalPath(const Location& location) {
  const ObjectName id = TARN_TRY(ObjectAt(location));
  return objects_.BlobPath(TARN_TRY(objects_.Get(caller_, {.id = id}))).transform(Share);
}

}  // namespace tarn::buckets
