#include <future>
#include <optional>
#include <utility>

#include <aws/core/utils/StringUtils.h>
#include <aws/crt/auth/Credentials.h>
#include <aws/crt/auth/Sigv4Signing.h>
#include <aws/crt/http/HttpRequestResponse.h>
#include <aws/sts/STSClient.h>
#include <aws/sts/model/AssumeRoleRequest.h>

#include "storage/cloud/s3/s3_client.h"

namespace tarn::storage {
namespace {

namespace crt = Aws::Crt;

crt::ByteCursor CursorOf(std::string_view text) {
  return aws_byte_cursor_from_array(text.data(), text.size());
}

std::string TextOf(crt::ByteCursor bytes) {
  return {reinterpret_cast<const char*>(bytes.ptr), bytes.len};
}

// The path and query, spelled in the one way that S3 compares signatures with.
std::string CanonicalTarget(const S3Call& call) {
  using Aws::Utils::StringUtils;
  std::string target;
  for (const char c : call.path) {
    target += c == '/' ? "/" : StringUtils::URLEncode(std::string(1, c).c_str());
  }
  char separator = '?';
  for (const auto& [name, value] : call.query) {
    target += std::exchange(separator, '&') + StringUtils::URLEncode(name.c_str()) + '=' +
              StringUtils::URLEncode(value.c_str());
  }
  return target;
}

std::shared_ptr<crt::Http::HttpRequest> ToCrt(const S3Call& call) {
  auto request = std::make_shared<crt::Http::HttpRequest>();
  request->SetMethod(CursorOf(call.method));
  request->SetPath(CursorOf(CanonicalTarget(call)));
  const std::string host = call.origin.substr(call.origin.find("//") + 2);
  request->AddHeader({.name = CursorOf("host"), .value = CursorOf(host)});
  for (const auto& [name, value] : call.headers) {
    // The signer adds that one itself.
    if (name != kPayloadDigest) request->AddHeader({CursorOf(name), CursorOf(value)});
  }
  return request;
}

// Unlike the SDK's usual signer, this one takes a body's digest in place of the body.
Result<Properties> SignWith(const Aws::Auth::AWSCredentials& keys, const std::string& region,
                            const S3Call& call) {
  crt::Auth::AwsSigningConfig config;
  config.SetRegion(crt::String(region));
  config.SetService("s3");
  config.SetUseDoubleUriEncode(false);
  config.SetShouldNormalizeUriPath(false);
  config.SetSignedBodyHeader(crt::Auth::SignedBodyHeaderType::XAmzContentSha256);
  config.SetSignedBodyValue(crt::String(call.headers.find(kPayloadDigest)->second));
  config.SetCredentials(std::make_shared<crt::Auth::Credentials>(
      CursorOf(keys.GetAWSAccessKeyId()), CursorOf(keys.GetAWSSecretKey()),
      CursorOf(keys.GetSessionToken()), UINT64_MAX));

  const std::shared_ptr<crt::Http::HttpRequest> request = ToCrt(call);
  std::promise<int> done;
  const bool begun = crt::Auth::Sigv4HttpRequestSigner().SignRequest(
      request, config, [&](const auto& /*request*/, int error) { done.set_value(error); });
  if (const int error = begun ? done.get_future().get() : aws_last_error(); !begun || error != 0) {
    return Fail(ErrorCode::kIo, "cannot sign: {}", aws_error_str(error));
  }
  Properties headers;
  for (std::size_t i = 0; i < request->GetHeaderCount(); ++i) {
    const crt::Http::HttpHeader header = request->GetHeader(i).value();
    headers.emplace(Aws::Utils::StringUtils::ToLower(TextOf(header.name).c_str()),
                    TextOf(header.value));
  }
  return headers;
}

}  // namespace

// Amazon's STS has an address of its own. Other stores answer at theirs.
Result<Credential> S3Client::Mint(const Grant& grant) {
  Aws::STS::STSClientConfiguration config(configuration_);
  if (config.endpointOverride.contains(".amazonaws.com")) config.endpointOverride.clear();
  if (const auto url = FindProperty(settings_, "s3.sts.endpoint")) config.endpointOverride = *url;
  Aws::STS::Model::AssumeRoleRequest request;
  if (const auto role = FindProperty(settings_, "s3.sts.role-arn")) {
    request.SetRoleArn(std::string(*role));
  }
  if (const auto id = FindProperty(settings_, "s3.sts.external-id")) {
    request.SetExternalId(std::string(*id));
  }
  request.SetRoleSessionName(grant.session);
  request.SetPolicy(grant.rules);
  request.SetDurationSeconds(static_cast<int>(grant.lifetime.count()));

  const auto outcome = Aws::STS::STSClient(credentials_, nullptr, config).AssumeRole(request);
  if (!outcome.IsSuccess()) {
    const auto& error = outcome.GetError();
    const int status = static_cast<int>(error.GetResponseCode());
    if (status < 200) return Fail(ErrorCode::kIo, "no answer from STS: {}", error.GetMessage());
    ErrorCode code = status < 300 ? ErrorCode::kInvalidArgument : CodeOfStatus(status);
    if (error.ShouldThrottle()) code = ErrorCode::kOverloaded;
    if (error.GetExceptionName() == "PackedPolicyTooLarge") code = ErrorCode::kUnsupported;
    return Fail(code, "STS answered {} {}: {}", status, error.GetExceptionName(),
                error.GetMessage());
  }
  const auto& session = outcome.GetResult().GetCredentials();
  if (session.GetSessionToken().empty()) {
    return Fail(ErrorCode::kInvalidArgument, "STS answered without a session");
  }
  return Credential{.key_id = session.GetAccessKeyId(),
                    .secret = session.GetSecretAccessKey(),
                    .token = session.GetSessionToken(),
                    .expires = FromMillis(session.GetExpiration().Millis())};
}

Result<S3Site> S3Client::Site() const {
  const std::string& region = configuration_.region;
  if (const auto url = FindProperty(settings_, "s3.endpoint")) {
    const std::size_t colon = url->find("://");
    const std::string_view rest = url->substr(colon + 3);
    return S3Site{.scheme = std::string(url->substr(0, colon)),
                  .hosts = {std::string(rest.substr(0, rest.find('/')))},
                  .region = region,
                  .path_style = true,
                  .virtual_hosts = FindProperty(settings_, "s3.path-style-access") == "false"};
  }
  const std::string_view domain = region.starts_with("cn-") ? "amazonaws.com.cn" : "amazonaws.com";
  return S3Site{
      .scheme = "https",
      .hosts = {fmt::format("s3.{}.{}", region, domain),
                fmt::format("s3.dualstack.{}.{}", region, domain), fmt::format("s3.{}", domain)},
      .region = region,
      .path_style = true,
      .virtual_hosts = true};
}

Result<Properties> S3Client::Sign(const S3Call& call, const Credential* as) {
  const Aws::Auth::AWSCredentials keys =
      as != nullptr ? Aws::Auth::AWSCredentials(as->key_id, as->secret, as->token)
                    : credentials_->GetAWSCredentials();
  if (keys.IsEmpty()) return Fail(ErrorCode::kUnauthenticated, "no AWS credentials were found");
  return SignWith(keys, configuration_.region, call);
}

}  // namespace tarn::storage
