#include "storage/cloud/s3/s3_client.h"

#include <charconv>
#include <sstream>
#include <tuple>
#include <utility>

#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/core/utils/HashingUtils.h>
#include <aws/s3/model/AbortMultipartUploadRequest.h>
#include <aws/s3/model/CompleteMultipartUploadRequest.h>
#include <aws/s3/model/CreateMultipartUploadRequest.h>
#include <aws/s3/model/DeleteObjectRequest.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <aws/s3/model/HeadObjectRequest.h>
#include <aws/s3/model/ListObjectsV2Request.h>
#include <aws/s3/model/PutObjectRequest.h>
#include <aws/s3/model/UploadPartRequest.h>

namespace tarn::storage {
namespace {

namespace model = Aws::S3::Model;

template <class AwsError>
int StatusOf(const AwsError& error) {
  return static_cast<int>(error.GetResponseCode());
}

// The SDK goes by the names of errors, and compatible stores and proxies have others.
class Retries final : public Aws::Client::DefaultRetryStrategy {
 public:
  explicit Retries(int retries) : DefaultRetryStrategy(retries, /*scaleFactor=*/100) {}

  bool ShouldRetry(const Aws::Client::AWSError<Aws::Client::CoreErrors>& error,
                   long retried) const override {
    // 409 is for two conditional writes at once, and S3 asks the loser to try again.
    return retried + 1 < GetMaxAttempts() && (error.ShouldRetry() || StatusOf(error) == 409 ||
                                              CodeOfStatus(StatusOf(error)) == ErrorCode::kIo);
  }
};

Aws::S3::S3ClientConfiguration Configure(const ClientOptions& options) {
  // Off EC2, asking the instance for its region takes seconds.
  Aws::S3::S3ClientConfiguration config(
      Aws::Client::ClientConfigurationInitValues{.shouldDisableIMDS = true});
  if (const auto region = FindProperty(options.settings, "client.region")) config.region = *region;
  if (const auto url = FindProperty(options.settings, "s3.endpoint"))
    config.endpointOverride = *url;
  config.useVirtualAddressing = FindProperty(options.settings, "s3.path-style-access") != "true";
  config.connectTimeoutMs = std::chrono::milliseconds(options.timeout).count();
  config.requestTimeoutMs = config.connectTimeoutMs;
  config.retryStrategy = std::make_shared<Retries>(options.retries);
  config.maxConnections = 128;
  config.caFile = options.authorities;
  config.allowSystemProxy = true;
  config.disableExpectHeader = true;
  // Many compatible stores refuse the newer checksums. All of them check Content-MD5.
  config.checksumConfig.requestChecksumCalculation =
      Aws::Client::RequestChecksumCalculation::WHEN_REQUIRED;
  config.checksumConfig.responseChecksumValidation =
      Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
  return config;
}

std::shared_ptr<Aws::Auth::AWSCredentialsProvider> CredentialsOf(const Properties& settings) {
  if (!settings.contains("s3.access-key-id")) {
    return std::make_shared<Aws::Auth::DefaultAWSCredentialsProviderChain>();
  }
  return std::make_shared<Aws::Auth::SimpleAWSCredentialsProvider>(
      settings.at("s3.access-key-id"), settings.at("s3.secret-access-key"),
      std::string(FindProperty(settings, "s3.session-token").value_or("")));
}

template <class Request>
Request RequestFor(const CloudObject& object) {
  Request request;
  request.SetBucket(object.bucket);
  request.SetKey(object.key);
  return request;
}

template <class Request>
void Attach(std::string bytes, Request& request) {
  using Aws::Utils::HashingUtils;
  request.SetContentMD5(HashingUtils::Base64Encode(HashingUtils::CalculateMD5(bytes)));
  request.SetBody(std::make_shared<std::stringstream>(std::move(bytes)));
}

template <class Reply>
std::string WriteIdIn(const Reply& reply) {
  const auto found = reply.GetMetadata().find(std::string(kWriteIdKey));
  return found == reply.GetMetadata().end() ? "" : found->second;
}

}  // namespace

S3Client::S3Client(const ClientOptions& options)
    : settings_(options.settings),
      configuration_(Configure(options)),
      credentials_(CredentialsOf(options.settings)),
      s3_(credentials_, nullptr, configuration_) {}

Result<ObjectPiece> S3Client::Get(const CloudObject& object, std::uint64_t offset,
                                  std::size_t length) {
  auto request = RequestFor<model::GetObjectRequest>(object);
  request.SetRange(fmt::format("bytes={}-{}", offset, offset + length - 1));
  const auto outcome = s3_.GetObject(request);
  if (!outcome.IsSuccess()) {
    if (StatusOf(outcome.GetError()) == 416) return ObjectPiece();
    return Failure(outcome.GetError());
  }
  const model::GetObjectResult& reply = outcome.GetResult();
  std::ostringstream body;
  body << reply.GetBody().rdbuf();
  ObjectPiece piece{.bytes = std::move(body).str(),
                    .object_size = static_cast<std::uint64_t>(reply.GetContentLength()),
                    .version = reply.GetETag()};
  // Like `bytes 0-9/100`. A store may leave it out when it sends the whole object.
  const std::string& range = reply.GetContentRange();
  std::from_chars(range.data() + (range.find('/') + 1), range.data() + range.size(),
                  piece.object_size);
  return piece;
}

// The reply to a HEAD has no body, and so cannot tell a missing key from a missing bucket.
Result<std::string> S3Client::WriteIdOf(const CloudObject& object) {
  const auto got =
      s3_.GetObject(RequestFor<model::GetObjectRequest>(object).WithRange("bytes=0-0"));
  if (got.IsSuccess()) return WriteIdIn(got.GetResult());
  if (StatusOf(got.GetError()) != 416) return Failure(got.GetError());
  const auto empty = s3_.HeadObject(RequestFor<model::HeadObjectRequest>(object));
  if (empty.IsSuccess()) return WriteIdIn(empty.GetResult());
  return Failure(empty.GetError());
}

Status S3Client::Put(const CloudObject& object, const std::string& write_id,
                     std::string_view bytes) {
  auto request = RequestFor<model::PutObjectRequest>(object);
  request.SetIfNoneMatch("*");
  request.AddMetadata(std::string(kWriteIdKey), write_id);
  Attach(std::string(bytes), request);
  const auto outcome = s3_.PutObject(request);
  return outcome.IsSuccess() ? Status() : Failure(outcome.GetError());
}

Status S3Client::PutParts(const CloudObject& object, const std::string& write_id,
                          const Pieces& next) {
  auto request = RequestFor<model::CreateMultipartUploadRequest>(object);
  request.AddMetadata(std::string(kWriteIdKey), write_id);
  const auto begun = s3_.CreateMultipartUpload(request);
  if (!begun.IsSuccess()) return Failure(begun.GetError());
  const std::string& upload = begun.GetResult().GetUploadId();
  Status finished = FinishUpload(object, upload, next);
  if (!finished) {
    std::ignore = s3_.AbortMultipartUpload(
        RequestFor<model::AbortMultipartUploadRequest>(object).WithUploadId(upload));
  }
  return finished;
}

Status S3Client::FinishUpload(const CloudObject& object, const std::string& upload,
                              const Pieces& next) {
  model::CompletedMultipartUpload parts;
  for (int number = 1;; ++number) {
    std::string bytes = TARN_TRY(next());
    if (bytes.empty()) break;
    auto request = RequestFor<model::UploadPartRequest>(object);
    request.WithUploadId(upload).SetPartNumber(number);
    Attach(std::move(bytes), request);
    const auto sent = s3_.UploadPart(request);
    if (!sent.IsSuccess()) return Failure(sent.GetError());
    parts.AddParts(
        model::CompletedPart().WithPartNumber(number).WithETag(sent.GetResult().GetETag()));
  }
  auto request = RequestFor<model::CompleteMultipartUploadRequest>(object);
  request.WithUploadId(upload).WithMultipartUpload(std::move(parts)).SetIfNoneMatch("*");
  const auto outcome = s3_.CompleteMultipartUpload(request);
  if (outcome.IsSuccess()) return {};
  if (outcome.GetError().GetErrorType() == Aws::S3::S3Errors::NO_SUCH_UPLOAD) {
    return Fail(ErrorCode::kAlreadyExists, "an earlier attempt may have ended the upload");
  }
  return Failure(outcome.GetError());
}

Status S3Client::Delete(const CloudObject& object) {
  const auto outcome = s3_.DeleteObject(RequestFor<model::DeleteObjectRequest>(object));
  return outcome.IsSuccess() ? Status() : Failure(outcome.GetError());
}

Result<FolderListing> S3Client::List(const CloudObject& folder) {
  model::ListObjectsV2Request request;
  request.WithBucket(folder.bucket).WithPrefix(folder.key).SetDelimiter("/");
  FolderListing listing;
  while (true) {
    const auto outcome = s3_.ListObjectsV2(request);
    if (!outcome.IsSuccess()) return Failure(outcome.GetError());
    const model::ListObjectsV2Result& page = outcome.GetResult();
    for (const auto& object : page.GetContents()) {
      TARN_TRY(listing.Add(NameIn(folder, object.GetKey()), object.GetSize(),
                           object.LastModifiedHasBeenSet()
                               ? FromMillis(object.GetLastModified().Millis())
                               : Timestamp::max()));
    }
    for (const auto& inner : page.GetCommonPrefixes()) {
      TARN_TRY(listing.Add(NameIn(folder, inner.GetPrefix())));
    }
    if (!page.GetIsTruncated()) return listing;
    request.SetContinuationToken(page.GetNextContinuationToken());
  }
}

std::unexpected<Error> S3Client::Failure(const Aws::S3::S3Error& error) const {
  using enum ErrorCode;
  const int status = StatusOf(error);
  if (status < 300) return Fail(kIo, "no answer: {}", error.GetMessage());
  // Without credentials the SDK sends a request unsigned.
  if (status == 403 && credentials_->GetAWSCredentials().IsEmpty()) {
    return Fail(kUnauthenticated, "no AWS credentials were found");
  }
  const std::string& name = error.GetExceptionName();
  ErrorCode code = CodeOfStatus(status);
  if (name == "NoSuchKey") code = kNotFound;
  if (status == 412) code = kAlreadyExists;
  if (name == "InvalidAccessKeyId" || name == "SignatureDoesNotMatch" || name == "ExpiredToken" ||
      name == "InvalidToken") {
    code = kUnauthenticated;
  }
  return Fail(code, "{} {}: {}", status, name, error.GetMessage());
}

}  // namespace tarn::storage
