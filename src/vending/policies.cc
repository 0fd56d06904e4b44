#include "vending/policies.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <boost/json/serialize.hpp>

#include "storage/cloud_location.h"

namespace tarn::vending {
namespace {

namespace json = boost::json;

struct Prefix {
  std::string bucket;
  std::string key;  // Ends in a slash, unless it is empty.
};

Prefix KeyPrefixOf(const Location& folder) {
  storage::CloudObject object = storage::ObjectOf(folder);
  if (!object.key.empty()) object.key += '/';
  return {.bucket = std::move(object.bucket), .key = std::move(object.key)};
}

// No rule can keep the names in a hole out of a listing of the folder.
bool IsListable(const storage::Coverage& coverage, const Location& folder) {
  return coverage.HasAll(storage::PrefixOf(folder));
}

// STS takes no character past U+00FF as it is. The text is valid UTF-8, as every Location is.
std::string InAscii(std::string_view text) {
  std::string ascii;
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<std::uint8_t>(text[at++]);
    const int length = std::countl_one(lead);
    std::uint32_t point = lead & (0x7FU >> length);
    for (int i = 1; i < length; ++i) point = (point << 6U) | (text[at++] & 0x3FU);
    if (length == 0) {
      ascii += static_cast<char>(point);
    } else if (point <= 0xFFFF) {
      ascii += fmt::format("\\u{:04x}", point);
    } else {
      ascii +=
          fmt::format("\\u{:04x}\\u{:04x}", 0xD7C0 + (point >> 10U), 0xDC00 + (point & 0x3FFU));
    }
  }
  return ascii;
}

bool IsSpecial(char c) { return c == '*' || c == '?' || c == '$'; }

// Amazon has an escape for each special character. To MinIO those escapes are wildcards.
Result<std::string> Literally(const Location& folder, std::string_view partition) {
  std::string pattern;
  for (const char c : KeyPrefixOf(folder).key) {
    if (IsSpecial(c) && partition.empty()) {
      return Fail(ErrorCode::kUnsupported,
                  "{} has a `{}`, which this store's policies cannot take literally", folder.uri(),
                  c);
    }
    pattern += IsSpecial(c) ? fmt::format("${{{}}}", c) : std::string(1, c);
  }
  return pattern + '*';
}

std::string ArnOf(const Location& folder, std::string_view partition) {
  return fmt::format("arn:{}:s3:::{}", partition.empty() ? "aws" : partition,
                     KeyPrefixOf(folder).bucket);
}

// A denial may match too much, and any store lets `?` stand for one character.
std::string AtLeast(const Location& folder, std::string_view partition) {
  std::string pattern = KeyPrefixOf(folder).key;
  std::ranges::replace_if(pattern, IsSpecial, '?');
  return ArnOf(folder, partition) + "/" + pattern;
}

// MinIO deletes a whole folder for whoever may delete an object of its name. So a writer there is
// also denied the names of a hole and of the folders that lead to it.
json::array Denied(const storage::Coverage& coverage, std::string_view partition) {
  std::set<std::string> patterns;
  for (const Location& hole : coverage.holes) {
    patterns.insert(AtLeast(hole, partition) + '*');
    if (!coverage.writable || !partition.empty()) continue;
    for (std::optional<Location> at = hole; at; at = at->Parent()) {
      std::string name = AtLeast(*at, partition);
      if (at != hole) patterns.insert(name);
      if (std::ranges::contains(coverage.folders, *at)) break;
      name.pop_back();
      patterns.insert(std::move(name));
    }
  }
  json::array denied(patterns.begin(), patterns.end());
  return denied;
}

json::object Statement(std::string_view effect, json::array actions, json::value resources) {
  return {{"Effect", effect}, {"Action", std::move(actions)}, {"Resource", std::move(resources)}};
}

json::object When(json::object statement, std::string_view key, json::value patterns) {
  statement["Condition"].emplace_object()["StringLike"].emplace_object()[key] = std::move(patterns);
  return statement;
}

// JSON's escapes are also those of Google's expression language.
std::string StartsWith(std::string_view subject, std::string_view prefix) {
  return fmt::format("{}.startsWith({})", subject, json::serialize(prefix));
}

std::string IsObjectIn(const Location& folder) {
  const auto [bucket, key] = KeyPrefixOf(folder);
  return StartsWith("resource.name", fmt::format("projects/_/buckets/{}/objects/{}", bucket, key));
}

std::string ConditionFor(const storage::Coverage& coverage, const Location& folder) {
  std::string condition = IsObjectIn(folder);
  if (IsListable(coverage, folder)) {
    return condition + " || " +
           StartsWith(R"(api.getAttribute("storage.googleapis.com/objectListPrefix", ""))",
                      KeyPrefixOf(folder).key);
  }
  for (const Location& hole : coverage.holes) {
    if (folder.Contains(hole)) condition += " && !" + IsObjectIn(hole);
  }
  return condition;
}

}  // namespace

Result<std::string> SessionPolicy(const storage::Coverage& coverage, std::string_view partition) {
  json::array objects;
  std::map<std::string, json::array> listable;
  for (const Location& folder : coverage.folders) {
    const std::string pattern = TARN_TRY(Literally(folder, partition));
    objects.emplace_back(ArnOf(folder, partition) + "/" + pattern);
    if (IsListable(coverage, folder)) listable[ArnOf(folder, partition)].emplace_back(pattern);
  }
  json::array actions{"s3:GetObject"};
  if (coverage.writable) {
    actions.insert(actions.end(), {"s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload",
                                   "s3:ListMultipartUploadParts"});
  }
  json::array statements;
  statements.push_back(Statement("Allow", std::move(actions), std::move(objects)));
  for (const auto& [bucket, patterns] : listable) {
    statements.push_back(
        When(Statement("Allow", {"s3:ListBucket"}, json::string(bucket)), "s3:prefix", patterns));
  }
  json::array denied = Denied(coverage, partition);
  if (!denied.empty()) statements.push_back(Statement("Deny", {"s3:*"}, std::move(denied)));
  // To MinIO, the right to delete an object includes its earlier versions.
  if (coverage.writable && partition.empty()) {
    statements.push_back(Statement("Deny", {"s3:DeleteObjectVersion"}, "arn:aws:s3:::*"));
  }
  // S3 opens an encrypted object with its caller's rights to the key.
  if (!partition.empty()) {
    statements.push_back(When(Statement("Allow", {"kms:Decrypt", "kms:GenerateDataKey"}, "*"),
                              "kms:ViaService", "s3.*"));
  }
  std::string policy = InAscii(json::serialize(
      json::object{{"Version", "2012-10-17"}, {"Statement", std::move(statements)}}));
  if (policy.size() <= kMaxSessionPolicyBytes) return policy;
  return Fail(ErrorCode::kUnsupported, "its folders need a policy of {} bytes, and STS takes {}",
              policy.size(), kMaxSessionPolicyBytes);
}

Result<std::string> AccessBoundary(const storage::Coverage& coverage) {
  if (coverage.folders.size() > kMaxBoundaryRules) {
    return Fail(ErrorCode::kUnsupported, "it has {} folders, and Google takes rules for {}",
                coverage.folders.size(), kMaxBoundaryRules);
  }
  json::array rules;
  for (const Location& folder : coverage.folders) {
    json::object& rule = rules.emplace_back(json::object()).as_object();
    rule["availableResource"] =
        "//storage.googleapis.com/projects/_/buckets/" + KeyPrefixOf(folder).bucket;
    rule["availablePermissions"].emplace_array().emplace_back(
        coverage.writable ? "inRole:roles/storage.objectUser"
                          : "inRole:roles/storage.objectViewer");
    rule["availabilityCondition"].emplace_object()["expression"] = ConditionFor(coverage, folder);
  }
  json::object options;
  options["accessBoundary"].emplace_object()["accessBoundaryRules"] = std::move(rules);
  return json::serialize(options);
}

}  // namespace tarn::vending
