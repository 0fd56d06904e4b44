#include "vending/s3/operation.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "base/crypto.h"
#include "base/text.h"
#include "vending/s3/delete_list.h"
#include "vending/s3/target.h"

namespace tarn::vending::s3 {
namespace {

constexpr std::string_view kCopySource = "x-amz-copy-source";

enum class On : std::uint8_t { kObject, kBucket };
enum class Effect : std::uint8_t { kNone, kRead, kWrite, kWriteOrCopy, kList, kDeleteMany };

// Names are separated by spaces. One that ends in `*` stands for all that start so.
struct Shape {
  On on;
  std::string_view method;
  std::string_view required;  // Parameters.
  std::string_view optional;
  Effect effect;
};

// Without `versionId`: earlier versions are the operator's way back from a writer's mistake.
// clang-format off
constexpr auto kShapes = std::to_array<Shape>({
    {On::kObject, "GET",    "",                    "partNumber response-*",        Effect::kRead},
    {On::kObject, "HEAD",   "",                    "partNumber",                   Effect::kRead},
    {On::kObject, "PUT",    "",                    "",                             Effect::kWriteOrCopy},
    {On::kObject, "DELETE", "",                    "",                             Effect::kWrite},
    {On::kObject, "POST",   "uploads",             "",                             Effect::kWrite},
    {On::kObject, "PUT",    "uploadId partNumber", "",                             Effect::kWriteOrCopy},
    {On::kObject, "GET",    "uploadId",            "max-parts part-number-marker", Effect::kWrite},
    {On::kObject, "POST",   "uploadId",            "",                             Effect::kWrite},
    {On::kObject, "DELETE", "uploadId",            "",                             Effect::kWrite},
    {On::kBucket, "HEAD",   "",                    "",                             Effect::kNone},
    {On::kBucket, "GET",    "location",            "",                             Effect::kNone},
    {On::kBucket, "POST",   "delete",              "",                             Effect::kDeleteMany},
    {On::kBucket, "GET",    "",
     "list-type prefix delimiter encoding-type max-keys marker start-after continuation-token fetch-owner",
     Effect::kList},
});
// clang-format on

// After `x-amz-`. Those left out grant rights, lock objects or stand in for the signature.
constexpr std::string_view kHarmlessHeaders =
    "api-version checksum-* content-sha256 copy-source copy-source-* decoded-content-length "
    "expected-bucket-owner meta-* metadata-directive mp-object-size request-payer "
    "sdk-checksum-algorithm server-side-encryption* storage-class tagging tagging-directive te "
    "trailer user-agent";

bool IsAmong(std::string_view name, std::string_view names) {
  return !name.empty() && std::ranges::any_of(Split(names, ' '), [&](std::string_view each) {
    return each.ends_with('*') ? name.starts_with(each.substr(0, each.size() - 1)) : name == each;
  });
}

bool Fits(const Shape& shape, std::string_view method, const Target& target) {
  const auto is_given = [&](auto name) { return name.empty() || target.query.contains(name); };
  const auto is_known = [&](const auto& parameter) {
    const std::string& name = parameter.first;
    return name == "x-id" || IsAmong(name, shape.required) || IsAmong(name, shape.optional);
  };
  return shape.method == method && (shape.on == On::kBucket) == target.object.key.empty() &&
         std::ranges::all_of(Split(shape.required, ' '), is_given) &&
         std::ranges::all_of(target.query, is_known);
}

Result<Effect> EffectOf(std::string_view method, const Target& target) {
  for (const Shape& shape : kShapes) {
    if (Fits(shape, method, target)) return shape.effect;
  }
  std::string names;
  for (const auto& [name, value] : target.query) names += (names.empty() ? "?" : "&") + name;
  return Fail(ErrorCode::kForbidden,
              "Tarn signs only requests that read, write, list and delete objects, not {} {}{}",
              Printable(method), target.object.Uri(), names);
}

bool IsHarmless(std::string_view name, std::string_view value) {
  constexpr std::string_view kAmazon = "x-amz-";
  if (name == "x-amz-acl") return value == "private" || value == "bucket-owner-full-control";
  // MinIO unpacks a `snowball` to whatever keys the archive names.
  return name.starts_with(kAmazon) && !name.contains("snowball") &&
         IsAmong(name.substr(kAmazon.size()), kHarmlessHeaders);
}

// The rest, such as Range, stay unsigned, so that a client can use one signature for many reads.
Result<Properties> HeadersToSign(const Request& request) {
  Properties headers;
  for (const auto& [spelling, value] : request.headers) {
    const std::string name = LowerCaseAscii(spelling);
    if (!IsAmong(name, "content-md5 content-type x-amz-* x-minio-*")) continue;
    if (!IsPrintable(name) || name.find_first_of(":; ") != std::string::npos ||
        !IsPrintable(value) || !headers.emplace(name, Trimmed(value)).second) {
      return Invalid("The header {} is malformed, or has two values", Printable(name));
    }
    if (name.starts_with("x-") && !IsHarmless(name, value)) {
      return Fail(ErrorCode::kForbidden, "Tarn signs no request with this header: {}", name);
    }
  }
  return headers;
}

// The signature covers the body, or it would do for any other list.
Status ReadDeletions(const Request& request, Operation& operation) {
  if (!request.body) {
    return Fail(ErrorCode::kForbidden,
                "Tarn signs a deletion of many objects only if it is shown the body");
  }
  for (std::string& key : TARN_TRY(ParseDeleteList(*request.body))) {
    TARN_TRY(CheckKey(key));
    operation.written.push_back(ObjectKey{operation.bucket, std::move(key)}.Uri());
  }
  const std::string digest = Hex(Sha256(*request.body));
  if (operation.call.headers.try_emplace(std::string(storage::kPayloadDigest), digest)
          .first->second == digest) {
    return {};
  }
  return Fail(ErrorCode::kForbidden, "In a deletion of many objects, {} must be the body's SHA-256",
              storage::kPayloadDigest);
}

}  // namespace

Result<Operation> Understand(const Request& request, const storage::S3Site& site) {
  const Target target = TARN_TRY(ParseTarget(request.url, site));
  const Effect effect = TARN_TRY(EffectOf(request.method, target));
  Operation operation{.call = {.method = request.method,
                               .origin = target.origin,
                               .path = target.path,
                               .query = target.query},
                      .bucket = target.object.bucket};
  operation.call.headers = TARN_TRY(HeadersToSign(request));
  if (const auto source = FindProperty(operation.call.headers, kCopySource)) {
    if (effect != Effect::kWriteOrCopy) return Invalid("Only a PUT can have {}", kCopySource);
    operation.read.push_back(TARN_TRY(ParseCopySource(*source)).Uri());
  }
  switch (effect) {
    case Effect::kNone:
      break;
    case Effect::kRead:
      operation.read.push_back(target.object.Uri());
      break;
    case Effect::kWrite:
    case Effect::kWriteOrCopy:
      operation.written.push_back(target.object.Uri());
      break;
    case Effect::kList: {
      const std::string_view prefix = FindProperty(target.query, "prefix").value_or("");
      TARN_TRY(CheckKey(prefix));
      operation.listed = target.object.Uri().append(prefix);
      break;
    }
    case Effect::kDeleteMany:
      TARN_TRY(ReadDeletions(request, operation));
      break;
  }
  operation.call.headers.try_emplace(std::string(storage::kPayloadDigest), "UNSIGNED-PAYLOAD");
  return operation;
}

Status RequireCovered(const Operation& operation, const storage::Coverage& coverage) {
  const auto outside = [](std::string_view what) {
    return Fail(ErrorCode::kForbidden, "{} is not among the table's own files", what);
  };
  const std::string root = ObjectKey{.bucket = operation.bucket}.Uri();
  const auto in_bucket = [&](const Location& folder) { return folder.uri().starts_with(root); };
  if (std::ranges::none_of(coverage.folders, in_bucket)) return outside("What is in " + root);
  if (operation.listed && !coverage.HasAll(*operation.listed)) {
    return outside("Some of what starts with " + *operation.listed);
  }
  for (const auto* files : {&operation.read, &operation.written}) {
    for (const std::string& file : *files) {
      if (!coverage.HasFile(file)) return outside(file);
    }
  }
  if (operation.written.empty() || coverage.writable) return {};
  return Fail(ErrorCode::kForbidden, "To change {} takes bigquery.tables.updateData on its table",
              operation.written.front());
}

}  // namespace tarn::vending::s3
