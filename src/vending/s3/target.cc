#include "vending/s3/target.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

#include "base/text.h"
#include "http/escape.h"

namespace tarn::vending::s3 {
namespace {

// Stores differ on whether a plain `+` is a space, and no SDK sends one.
Result<std::string> Decode(std::string_view text) {
  std::optional<std::string> decoded = http::Unescape(text, http::Plus::kItself);
  if (decoded && text.find_first_of("+# ") == std::string_view::npos && IsPrintable(*decoded)) {
    return *std::move(decoded);
  }
  return Invalid("`{}` is not printable text in URL encoding", Printable(text));
}

Result<ObjectKey> KeyIn(std::string_view bucket, std::string_view key) {
  const auto fits = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '.' || c == '_';
  };
  if (bucket.empty() || !std::ranges::all_of(bucket, fits)) {
    return Invalid("`{}` is not the name of a bucket", Printable(bucket));
  }
  TARN_TRY(CheckKey(key));
  return ObjectKey{.bucket = std::string(bucket), .key = std::string(key)};
}

Result<Properties> ParseQuery(std::string_view text) {
  Properties query;
  if (text.empty()) return query;
  for (const std::string_view parameter : Split(text, '&')) {
    const auto [escaped_name, escaped_value] = Cut(parameter, '=');
    const std::string name = TARN_TRY(Decode(escaped_name));
    const std::string value = TARN_TRY(Decode(escaped_value));
    if (!query.emplace(name, value).second) return Invalid("The URL has `{}` twice", name);
  }
  return query;
}

std::string_view WithoutUsualPort(std::string_view host, std::string_view scheme) {
  const std::string_view usual = scheme == "https" ? ":443" : ":80";
  if (host.ends_with(usual)) host.remove_suffix(usual.size());
  return host;
}

// Only in the styles that the store is known to use. One that does not look for a bucket in the
// host takes the start of the key for it.
Result<ObjectKey> Locate(std::string_view host, std::string_view path,
                         const storage::S3Site& site) {
  for (const std::string& each : site.hosts) {
    const std::string base = LowerCaseAscii(WithoutUsualPort(each, site.scheme));
    if (site.path_style && host == base) {
      const auto [bucket, key] = Cut(path, '/');
      return KeyIn(bucket, key);
    }
    if (site.virtual_hosts && host.ends_with("." + base)) {
      return KeyIn(host.substr(0, host.size() - base.size() - 1), path);
    }
  }
  return Fail(ErrorCode::kForbidden, "{} is not the catalog's store, which is at {}{}",
              Printable(host), site.path_style ? "" : "BUCKET.", site.hosts.front());
}

}  // namespace

Result<Target> ParseTarget(std::string_view url, const storage::S3Site& site) {
  const std::string scheme = site.scheme + "://";
  if (!url.starts_with(scheme)) {
    return Fail(ErrorCode::kForbidden, "The URLs of the catalog's store start with {}", scheme);
  }
  const auto [address, query] = Cut(url.substr(scheme.size()), '?');
  const auto [authority, escaped_path] = Cut(address, '/');
  const std::string host = LowerCaseAscii(WithoutUsualPort(authority, site.scheme));
  const std::string path = TARN_TRY(Decode(escaped_path));
  Target target{.origin = scheme + host, .path = "/" + path};
  target.object = TARN_TRY(Locate(host, path, site));
  target.query = TARN_TRY(ParseQuery(query));
  return target;
}

Result<ObjectKey> ParseCopySource(std::string_view source) {
  if (source.contains('?')) {
    return Fail(ErrorCode::kForbidden, "Tarn signs no copy of a version of an object");
  }
  const std::string path = TARN_TRY(Decode(source.substr(source.starts_with('/') ? 1 : 0)));
  const auto [bucket, key] = Cut(path, '/');
  return KeyIn(bucket, key);
}

Status CheckKey(std::string_view key) {
  std::string path(key);
  std::ranges::replace(path, '\\', '/');
  const auto is_dots = [](std::string_view segment) {
    return Trimmed(segment) == "." || Trimmed(segment) == "..";
  };
  if (IsPrintable(key) && !key.starts_with('/') && !key.contains("//") &&
      std::ranges::none_of(Split(path, '/'), is_dots)) {
    return {};
  }
  return Invalid("The key `{}` has an empty, `.` or `..` segment, or is not printable",
                 Printable(key));
}

}  // namespace tarn::vending::s3
