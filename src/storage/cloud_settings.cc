#include "storage/cloud_settings.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <ranges>

#include <fmt/ranges.h>

#include "base/bytes.h"
#include "base/text.h"
#include "storage/cloud_location.h"

namespace tarn::storage {
namespace {

constexpr std::string_view kHidden = "(hidden)";
constexpr std::size_t kMaxSettingBytes = 16 * kKiB;

// What a value must be.
struct Form {
  bool (*fits)(std::string_view value);
  std::string_view description;
};

bool HasOnly(std::string_view value, std::string_view punctuation) {
  return std::ranges::all_of(value, [&](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           punctuation.contains(c);
  });
}

bool IsEndpoint(std::string_view value) {
  if (!value.starts_with("http://") && !value.starts_with("https://")) return false;
  const std::string_view rest = value.substr(value.find("//") + 2);
  return !rest.empty() && !rest.starts_with('/') && HasOnly(rest, "-._~:/[]");
}

template <int kLeast, int kMost>
bool IsBetween(std::string_view value) {
  const std::optional<int> number = ParseInteger<int>(value);
  return number && *number >= kLeast && *number <= kMost;
}

constexpr Form kLine{IsPrintable, "one line of text"};
constexpr Form kDocument{IsUtf8, "text in UTF-8"};
constexpr Form kName{[](std::string_view value) { return HasOnly(value, "-._:"); },
                     "a name of letters, digits and -._:"};
constexpr Form kEndpoint{IsEndpoint, "an http or https URL without a user or a query"};
constexpr Form kBoolean{[](std::string_view value) { return value == "true" || value == "false"; },
                        "true or false"};

enum class Audience : std::uint8_t { kNobody, kAdministrator, kEngines };
using enum Audience;

struct SettingKey {
  std::string_view name;
  Form form;
  Audience shown_to;
  std::string_view needs;  // Another key.
};

constexpr auto kSettingKeys = std::to_array<SettingKey>({
    {"storage.timeout-seconds", {IsBetween<1, 600>, "a number from 1 to 600"}, kAdministrator},
    {"storage.retries", {IsBetween<0, 10>, "a number from 0 to 10"}, kAdministrator},

    {"vending.enabled", kBoolean, kAdministrator},
    {"vending.lifetime-seconds",
     {IsBetween<900, 43200>, "a number from 900 to 43200"},
     kAdministrator},

    {"s3.endpoint", kEndpoint, kEngines},
    {"client.region", kName, kEngines},
    {"s3.path-style-access", kBoolean, kEngines},
    {"s3.access-key-id", kLine, kAdministrator, "s3.secret-access-key"},
    {"s3.secret-access-key", kLine, kNobody, "s3.access-key-id"},
    {"s3.session-token", kLine, kNobody, "s3.access-key-id"},
    {"s3.sts.enabled", kBoolean, kAdministrator},
    {"s3.sts.role-arn", kLine, kAdministrator},
    {"s3.sts.external-id", kLine, kNobody, "s3.sts.role-arn"},
    {"s3.sts.endpoint", kEndpoint, kAdministrator},

    {"gcs.provider", {[](std::string_view v) { return v == "google"; }, "google"}, kAdministrator},
    {"gcs.service.host", kEndpoint, kEngines, "gcs.provider"},
    {"gcs.project-id", kName, kEngines, "gcs.provider"},
    {"gcs.no-auth", kBoolean, kEngines, "gcs.service.host"},
    {"gcs.credentials-json", kDocument, kNobody, "gcs.provider"},
    {"gcs.sts.endpoint", kEndpoint, kAdministrator, "gcs.provider"},

    {"adls.account-name", kName, kEngines},
    {"adls.endpoint", kEndpoint, kAdministrator, "adls.account-name"},
    {"adls.account-key", kLine, kNobody, "adls.account-name"},
    {"adls.sas-token", kLine, kNobody, "adls.account-name"},
    {"adls.tenant-id", kName, kAdministrator, "adls.client-id"},
    {"adls.client-id", kName, kAdministrator, "adls.client-secret"},
    {"adls.client-secret", kLine, kNobody, "adls.tenant-id"},
});

const SettingKey* FindKey(std::string_view name) {
  const auto* const found = std::ranges::find(kSettingKeys, name, &SettingKey::name);
  return found == kSettingKeys.end() ? nullptr : found;
}

// A key that a newer server stored may be a secret.
Audience AudienceOf(std::string_view name) {
  const SettingKey* key = FindKey(name);
  return key == nullptr ? kNobody : key->shown_to;
}

Status CheckChange(std::string_view name, std::string_view value) {
  const SettingKey* key = FindKey(name);
  if (key == nullptr) {
    // What does not look like a key may be a secret in the wrong place.
    const bool is_key_like = name.contains('.') && HasOnly(name, "-._");
    return Invalid("Unknown storage setting{}; the settings are {}",
                   is_key_like ? fmt::format(" {}", name) : "",
                   fmt::join(kSettingKeys | std::views::transform(&SettingKey::name), ", "));
  }
  if (value.size() > kMaxSettingBytes) {
    return Invalid("The storage setting {} can have at most {} bytes", name, kMaxSettingBytes);
  }
  if (value == kHidden) {
    return Invalid("The storage setting {} holds the placeholder; leave it out to keep it", name);
  }
  if (value.empty() || key->form.fits(value)) return {};
  return Invalid("The storage setting {} must be {}", name, key->form.description);
}

int NumberOf(const Properties& settings, std::string_view key, int fallback) {
  return FindProperty(settings, key).and_then(ParseInteger<int>).value_or(fallback);
}

}  // namespace

Result<Properties> ChangeSettings(Properties settings, const Properties& changes) {
  for (const auto& [name, value] : changes) {
    TARN_TRY(CheckChange(name, value));
    settings.erase(name);
    if (!value.empty()) settings.emplace(name, value);
  }
  for (const SettingKey& key : kSettingKeys) {
    if (key.needs.empty() || !settings.contains(key.name) || settings.contains(key.needs)) continue;
    return Invalid("The storage setting {} needs {} too", key.name, key.needs);
  }
  return settings;
}

bool UsesGoogle(const Properties& settings) { return settings.contains("gcs.provider"); }

std::vector<std::string> GoogleBuckets(const Properties& settings, const std::string& warehouse,
                                       std::vector<std::string> allowed_locations) {
  std::vector<std::string> buckets;
  allowed_locations.push_back(warehouse);
  for (const std::string& uri : allowed_locations) {
    const Result<Location> real = Location::Parse(uri).and_then(
        [&](const Location& spelled) { return RealCloudLocation(spelled, UsesGoogle(settings)); });
    if (real && CloudOf(*real) == Cloud::kGoogle) buckets.push_back(ObjectOf(*real).bucket);
  }
  return buckets;
}

std::chrono::seconds TimeoutOf(const Properties& settings) {
  return std::chrono::seconds(NumberOf(settings, "storage.timeout-seconds", 10));
}

int RetriesOf(const Properties& settings) { return NumberOf(settings, "storage.retries", 3); }

Properties ShownSettings(const Properties& settings) {
  Properties shown = settings;
  for (auto& [name, value] : shown) {
    if (AudienceOf(name) == kNobody) value = kHidden;
  }
  return shown;
}

Properties ClientSettings(const Properties& settings) {
  Properties out = settings;
  std::erase_if(out, [](const auto& setting) { return AudienceOf(setting.first) != kEngines; });
  if (const auto region = FindProperty(settings, "client.region")) out["s3.region"] = *region;
  if (const auto endpoint = FindProperty(settings, "adls.endpoint")) {
    const std::string host = settings.at("adls.account-name") + ".dfs.core.windows.net";
    out["adls.connection-string." + host] = *endpoint;  // Which Java takes for a URL.
  }
  return out;
}

std::string WithoutSecrets(const Properties& settings, std::string text) {
  for (const auto& [name, secret] : settings) {
    if (AudienceOf(name) != kNobody) continue;
    for (std::size_t at = text.find(secret); at != std::string::npos;
         at = text.find(secret, at + kHidden.size())) {
      text.replace(at, secret.size(), kHidden);
    }
  }
  return text;
}

}  // namespace tarn::storage
