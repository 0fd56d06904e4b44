#include "storage/cloud/azure/azure_client.h"

#include <utility>
#include <vector>

#include <azure/core/base64.hpp>
#include <azure/core/cryptography/hash.hpp>
#include <azure/core/http/curl_transport.hpp>
#include <azure/identity/client_secret_credential.hpp>
#include <azure/identity/default_azure_credential.hpp>

#include "base/bytes.h"
#include "storage/cloud/azure/failures.h"

namespace tarn::storage {
namespace {

namespace blobs = Azure::Storage::Blobs;
namespace core = Azure::Core;

// The SDK has no limit on a request that stalls, so each gets a deadline that grows with its size.
core::Context WithTimeFor(std::int64_t bytes, std::chrono::seconds timeout,
                          const core::Context& outer = {}) {
  const auto allowed = timeout * (1 + (bytes / static_cast<std::int64_t>(2 * kMiB)));
  return outer.WithDeadline(std::chrono::system_clock::now() + allowed);
}

class TimedTransport final : public core::Http::HttpTransport {
 public:
  explicit TimedTransport(const ClientOptions& options)
      : timeout_(options.timeout), curl_(CurlOptions(options)) {}

  std::unique_ptr<core::Http::RawResponse> Send(core::Http::Request& request,
                                                const core::Context& context) override {
    try {
      return curl_.Send(request, WithTimeFor(request.GetBodyStream()->Length(), timeout_, context));
    } catch (const core::OperationCancelledException&) {
      throw core::Http::TransportException("timed out");  // Which the SDK retries.
    }
  }

 private:
  static core::Http::CurlTransportOptions CurlOptions(const ClientOptions& options) {
    core::Http::CurlTransportOptions curl;
    curl.ConnectionTimeout = options.timeout;
    curl.CAInfo = options.authorities;
    return curl;
  }

  const std::chrono::seconds timeout_;
  core::Http::CurlTransport curl_;
};

template <class Options>
Options Configure(const ClientOptions& options) {
  Options config;
  config.Retry.MaxRetries = options.retries;
  config.Retry.RetryDelay = std::chrono::milliseconds(100);
  config.Retry.MaxRetryDelay = std::chrono::seconds(5);
  config.Transport.Transport = std::make_shared<TimedTransport>(options);
  return config;
}

std::shared_ptr<core::Credentials::TokenCredential> IdentityOf(const ClientOptions& options) {
  const auto config = Configure<core::Credentials::TokenCredentialOptions>(options);
  const Properties& settings = options.settings;
  if (!settings.contains("adls.client-secret")) {
    return std::make_shared<Azure::Identity::DefaultAzureCredential>(config);
  }
  return std::make_shared<Azure::Identity::ClientSecretCredential>(
      settings.at("adls.tenant-id"), settings.at("adls.client-id"),
      settings.at("adls.client-secret"), config);
}

// With a hierarchical namespace, a folder answers as an empty blob.
Status RequireFile(const Azure::Storage::Metadata& metadata) {
  if (metadata.contains("hdi_isfolder")) return Fail(ErrorCode::kNotFound, "it is a folder");
  return {};
}

const std::uint8_t* Octets(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

// If a connection closes before the reply, the SDK's transport sends the request on another without
// rewinding its body, and both sides then wait for the timeout. So this starts over after its end.
class RepeatableBody final : public core::IO::BodyStream {
 public:
  explicit RepeatableBody(std::string_view bytes) : bytes_(Octets(bytes), bytes.size()) {}

  std::int64_t Length() const override { return bytes_.Length(); }
  void Rewind() override { bytes_.Rewind(); }

 private:
  std::size_t OnRead(std::uint8_t* buffer, std::size_t count,
                     const core::Context& context) override {
    const std::size_t given = bytes_.Read(buffer, count, context);
    if (given == 0) Rewind();
    return given;
  }

  core::IO::MemoryBodyStream bytes_;
};

Azure::Storage::ContentHash Md5Of(std::string_view bytes) {
  return {.Value = core::Cryptography::Md5Hash().Final(Octets(bytes), bytes.size()),
          .Algorithm = Azure::Storage::HashAlgorithm::Md5};
}

template <class Options>
Options CreateOnly(const std::string& write_id) {
  Options options;
  options.AccessConditions.IfNoneMatch = Azure::ETag::Any();
  options.Metadata.emplace(kWriteIdKey, write_id);
  return options;
}

}  // namespace

AzureClient::AzureClient(const ClientOptions& options)
    : options_(options), client_options_(Configure<blobs::BlobClientOptions>(options)) {
  // Throws now for a key that is not Base64, which would otherwise look like a fault.
  if (const auto key = FindProperty(options.settings, "adls.account-key")) {
    core::Convert::Base64Decode(std::string(*key));
  }
}

Result<ObjectPiece> AzureClient::Get(const CloudObject& object, std::uint64_t offset,
                                     std::size_t length) {
  return Guarded([&]() -> Result<ObjectPiece> {
    blobs::DownloadBlobOptions options;
    options.Range = {static_cast<std::int64_t>(offset), static_cast<std::int64_t>(length)};
    try {
      const blobs::Models::DownloadBlobResult reply = BlobOf(object).Download(options).Value;
      const std::vector<std::uint8_t> bytes =
          reply.BodyStream->ReadToEnd(WithTimeFor(reply.BodyStream->Length(), options_.timeout));
      return ObjectPiece{.bytes = std::string(bytes.begin(), bytes.end()),
                         .object_size = static_cast<std::uint64_t>(reply.BlobSize),
                         .version = reply.Details.ETag.ToString()};
    } catch (const core::RequestFailedException& error) {
      if (error.StatusCode != core::Http::HttpStatusCode::RangeNotSatisfiable) throw;
      return ObjectPiece();
    }
  });
}

Result<std::string> AzureClient::WriteIdOf(const CloudObject& object) {
  return Guarded([&]() -> Result<std::string> {
    Azure::Storage::Metadata metadata = BlobOf(object).GetProperties().Value.Metadata;
    TARN_TRY(RequireFile(metadata));
    return metadata[std::string(kWriteIdKey)];
  });
}

Status AzureClient::Put(const CloudObject& object, const std::string& write_id,
                        std::string_view bytes) {
  return Guarded([&]() -> Status {
    auto options = CreateOnly<blobs::UploadBlockBlobOptions>(write_id);
    options.TransactionalContentHash = Md5Of(bytes);
    RepeatableBody body(bytes);
    BlobOf(object).Upload(body, options);
    return {};
  });
}

Status AzureClient::PutParts(const CloudObject& object, const std::string& write_id,
                             const Pieces& next) {
  return Guarded([&]() -> Status {
    const blobs::BlockBlobClient blob = BlobOf(object);
    std::vector<std::string> blocks;
    for (std::string part = TARN_TRY(next()); !part.empty();) {
      // Writers to one blob share its uncommitted blocks, whose ids must all have one length.
      const std::string id = fmt::format("{}{:06}", write_id, blocks.size());
      blocks.push_back(core::Convert::Base64Encode({id.begin(), id.end()}));
      blobs::StageBlockOptions options;
      options.TransactionalContentHash = Md5Of(part);
      RepeatableBody body(part);
      blob.StageBlock(blocks.back(), body, options);
      part = TARN_TRY(next());
    }
    blob.CommitBlockList(blocks, CreateOnly<blobs::CommitBlockListOptions>(write_id));
    return {};
  });
}

Status AzureClient::Delete(const CloudObject& object) {
  return Guarded([&]() -> Status {
    BlobOf(object).Delete();
    return {};
  });
}

Result<FolderListing> AzureClient::List(const CloudObject& folder) {
  return Guarded([&]() -> Result<FolderListing> {
    const auto container = ServiceOf(folder).GetBlobContainerClient(folder.bucket);
    blobs::ListBlobsOptions options;
    options.Prefix = folder.key;
    FolderListing listing;
    for (auto page = container.ListBlobsByHierarchy("/", options); page.HasPage();
         page.MoveToNextPage()) {
      for (const auto& blob : page.Blobs) {
        const auto time =
            static_cast<std::chrono::system_clock::time_point>(blob.Details.LastModified);
        TARN_TRY(listing.Add(NameIn(folder, blob.Name), blob.BlobSize,
                             std::chrono::floor<std::chrono::milliseconds>(time)));
      }
      for (const std::string& inner : page.BlobPrefixes)
        TARN_TRY(listing.Add(NameIn(folder, inner)));
    }
    return listing;
  });
}

blobs::BlobServiceClient AzureClient::ServiceOf(const CloudObject& object) const {
  const Properties& settings = options_.settings;
  std::string url = fmt::format("https://{}.blob.{}", object.account, object.domain);
  if (FindProperty(settings, "adls.account-name") == object.account) {
    if (const auto endpoint = FindProperty(settings, "adls.endpoint")) url = *endpoint;
    if (const auto key = FindProperty(settings, "adls.account-key")) {
      const auto shared = std::make_shared<Azure::Storage::StorageSharedKeyCredential>(
          object.account, std::string(*key));
      return blobs::BlobServiceClient(url, shared, client_options_);
    }
    if (const auto token = FindProperty(settings, "adls.sas-token")) {
      url.append(token->starts_with('?') ? "" : "?").append(*token);
      return blobs::BlobServiceClient(url, client_options_);
    }
  }
  return blobs::BlobServiceClient(url, Identity(), client_options_);
}

std::shared_ptr<core::Credentials::TokenCredential> AzureClient::Identity() const {
  const std::scoped_lock lock(mutex_);
  if (!identity_) identity_ = IdentityOf(options_);
  return identity_;
}

blobs::BlockBlobClient AzureClient::BlobOf(const CloudObject& object) const {
  return ServiceOf(object).GetBlobContainerClient(object.bucket).GetBlockBlobClient(object.key);
}

}  // namespace tarn::storage
