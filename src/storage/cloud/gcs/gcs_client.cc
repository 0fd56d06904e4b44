#include "storage/cloud/gcs/gcs_client.h"

#include <tuple>
#include <utility>

#include "base/bytes.h"

namespace tarn::storage {
namespace {

namespace cloud = google::cloud;
namespace gcs = google::cloud::storage;

cloud::Options TrustOf(const ClientOptions& options) {
  if (options.authorities.empty()) return {};
  return cloud::Options().set<cloud::CARootsFilePathOption>(options.authorities);
}

std::shared_ptr<cloud::Credentials> CredentialsOf(const ClientOptions& options) {
  if (FindProperty(options.settings, "gcs.no-auth") == "true") {
    return cloud::MakeInsecureCredentials();
  }
  if (const auto key = FindProperty(options.settings, "gcs.credentials-json")) {
    return cloud::MakeServiceAccountCredentials(std::string(*key), TrustOf(options));
  }
  return cloud::MakeGoogleDefaultCredentials(TrustOf(options));
}

cloud::Options Configure(const ClientOptions& options,
                         std::shared_ptr<cloud::Credentials> credentials) {
  using std::chrono::milliseconds;
  cloud::Options config = TrustOf(options);
  config.set<cloud::UnifiedCredentialsOption>(std::move(credentials))
      .set<gcs::RetryPolicyOption>(gcs::LimitedErrorCountRetryPolicy(options.retries).clone())
      .set<gcs::BackoffPolicyOption>(
          gcs::ExponentialBackoffPolicy(milliseconds(100), milliseconds(5000), 2.0).clone())
      .set<gcs::TransferStallTimeoutOption>(options.timeout)
      .set<gcs::DownloadStallTimeoutOption>(options.timeout);
  if (const auto host = FindProperty(options.settings, "gcs.service.host")) {
    config.set<gcs::RestEndpointOption>(
        std::string(host->substr(0, host->find_last_not_of('/') + 1)));
  }
  return config;
}

ErrorCode CodeOf(const cloud::Status& status) {
  using enum cloud::StatusCode;
  switch (status.code()) {
    case kUnauthenticated:
      return ErrorCode::kUnauthenticated;
    case kPermissionDenied:
      return ErrorCode::kForbidden;
    case kNotFound:
    case kInvalidArgument:
    case kFailedPrecondition:
    case kUnimplemented:
      return ErrorCode::kInvalidArgument;
    default:
      return ErrorCode::kIo;
  }
}

// Of a write, to which only the bucket can be missing.
std::unexpected<Error> WriteFailure(const cloud::Status& status) {
  const bool taken = status.code() == cloud::StatusCode::kFailedPrecondition;
  return Fail(taken ? ErrorCode::kAlreadyExists : CodeOf(status), "{}", status.message());
}

// Only its words tell a missing bucket from a missing object.
std::unexpected<Error> ObjectFailure(const cloud::Status& status) {
  const bool missing = status.code() == cloud::StatusCode::kNotFound &&
                       !status.message().contains("bucket does not exist");
  return Fail(missing ? ErrorCode::kNotFound : CodeOf(status), "{}", status.message());
}

gcs::WithObjectMetadata Marked(const std::string& write_id) {
  return gcs::WithObjectMetadata(
      gcs::ObjectMetadata().upsert_metadata(std::string(kWriteIdKey), write_id));
}

}  // namespace

GcsClient::GcsClient(const ClientOptions& options)
    : options_(options),
      credentials_(CredentialsOf(options)),
      client_(Configure(options, credentials_)) {}

Result<ObjectPiece> GcsClient::Get(const CloudObject& object, std::uint64_t offset,
                                   std::size_t length) {
  const auto begin = static_cast<std::int64_t>(offset);
  gcs::ObjectReadStream stream = Client().ReadObject(
      object.bucket, object.key, gcs::ReadRange(begin, begin + static_cast<std::int64_t>(length)));
  ObjectPiece piece;
  std::string buffer(256 * kKiB, '\0');
  while (stream && piece.bytes.size() <= length) {
    stream.read(buffer.data(), static_cast<std::streamsize>(buffer.size()));
    piece.bytes.append(buffer, 0, stream.gcount());
  }
  if (stream.status().code() == cloud::StatusCode::kOutOfRange) return ObjectPiece();
  if (!stream.status().ok()) return ObjectFailure(stream.status());
  if (!stream.size() && !piece.bytes.empty()) return Fail(ErrorCode::kIo, "the reply has no size");
  piece.object_size = stream.size().value_or(0);
  piece.version = std::to_string(stream.generation().value_or(0));
  return piece;
}

Result<std::string> GcsClient::WriteIdOf(const CloudObject& object) {
  const auto found = Client().GetObjectMetadata(object.bucket, object.key);
  if (!found) return ObjectFailure(found.status());
  const std::string key(kWriteIdKey);
  return found->has_metadata(key) ? found->metadata(key) : "";
}

Status GcsClient::Put(const CloudObject& object, const std::string& write_id,
                      std::string_view bytes) {
  const auto made = Client().InsertObject(object.bucket, object.key, std::string(bytes),
                                          gcs::IfGenerationMatch(0), Marked(write_id));
  return made ? Status() : WriteFailure(made.status());
}

Status GcsClient::PutParts(const CloudObject& object, const std::string& write_id,
                           const Pieces& next) {
  gcs::ObjectWriteStream stream =
      Client().WriteObject(object.bucket, object.key, gcs::IfGenerationMatch(0), Marked(write_id),
                           gcs::AutoFinalizeDisabled());
  while (stream) {
    const Result<std::string> part = next();
    if (!part) {
      std::ignore = Client().DeleteResumableUpload(stream.resumable_session_id());
      return std::unexpected(part.error());
    }
    if (part->empty()) {
      stream.Close();
      if (!stream.metadata()) return WriteFailure(stream.metadata().status());
      return stream.bad() ? Fail(ErrorCode::kIo, "its checksum is wrong") : Status();
    }
    stream.write(part->data(), static_cast<std::streamsize>(part->size()));
  }
  if (stream.last_status().ok()) return Fail(ErrorCode::kIo, "the store ended the upload early");
  return WriteFailure(stream.last_status());
}

Status GcsClient::Delete(const CloudObject& object) {
  const cloud::Status deleted = Client().DeleteObject(object.bucket, object.key);
  return deleted.ok() ? Status() : ObjectFailure(deleted);
}

Result<FolderListing> GcsClient::List(const CloudObject& folder) {
  FolderListing listing;
  for (const auto& item : Client().ListObjectsAndPrefixes(folder.bucket, gcs::Prefix(folder.key),
                                                          gcs::Delimiter("/"))) {
    if (!item) return Fail(CodeOf(item.status()), "{}", item.status().message());
    if (const auto* object = absl::get_if<gcs::ObjectMetadata>(&*item)) {
      TARN_TRY(listing.Add(NameIn(folder, object->name()),
                           static_cast<std::int64_t>(object->size()),
                           std::chrono::floor<std::chrono::milliseconds>(object->updated())));
    } else {
      TARN_TRY(listing.Add(NameIn(folder, absl::get<std::string>(*item))));
    }
  }
  return listing;
}

}  // namespace tarn::storage
