#include "base/location.h"

#include <algorithm>

#include "base/text.h"

namespace tarn {
namespace {

constexpr std::string_view kLocalOrigin = "file://";

bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// As RFC 3986 defines it.
bool IsScheme(std::string_view text) {
  return !text.empty() && IsLetter(text.front()) && std::ranges::all_of(text, [](char c) {
    return IsLetter(c) || (c >= '0' && c <= '9') || c == '+' || c == '-' || c == '.';
  });
}

// Removes `//authority` from the front of `rest`, if it is there, and returns the authority.
std::string_view TakeAuthority(std::string_view& rest) {
  if (!rest.starts_with("//")) return {};
  rest.remove_prefix(2);
  const std::string_view authority = rest.substr(0, rest.find('/'));
  rest.remove_prefix(authority.size());
  return authority;
}

struct Parts {
  std::string origin;  // `scheme://bucket`, normalised.
  std::string_view path;
};

Result<Parts> SplitOrigin(std::string_view text) {
  if (text.starts_with('/')) return Parts{std::string(kLocalOrigin), text};

  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos || !IsScheme(text.substr(0, colon)) ||
      !text.substr(colon + 1).starts_with('/')) {
    return Invalid("Location '{}' is not an absolute path or URI", text);
  }
  const std::string scheme = FoldCase(text.substr(0, colon));
  std::string_view path = text.substr(colon + 1);
  const std::string_view authority = TakeAuthority(path);

  if (scheme != "file") {
    if (authority.empty()) return Invalid("Location '{}' names no bucket", text);
    return Parts{fmt::format("{}://{}", scheme, authority), path};
  }
  if (!authority.empty() && !EqualsIgnoringAsciiCase(authority, "localhost")) {
    return Invalid("Location '{}' is on the host '{}'; write a local path as file:///path", text,
                   authority);
  }
  return Parts{std::string(kLocalOrigin), path};
}

std::unexpected<Error> TooLong(std::size_t bytes) {
  return Invalid("A location of {} bytes is longer than the limit of {}", bytes, kMaxLocationBytes);
}

}  // namespace

Result<Location> Location::Parse(std::string_view text) {
  if (text.size() > kMaxLocationBytes) return TooLong(text.size());
  if (!IsPrintable(text)) {
    return Invalid("Location '{}' has a control character or is not UTF-8", Printable(text));
  }
  auto [uri, path] = TARN_TRY(SplitOrigin(text));
  const std::size_t path_start = uri.size();
  for (const std::string_view segment : Split(path, '/')) {
    if (segment == "." || segment == "..") {
      return Invalid("Location '{}' has a '{}' segment", text, segment);
    }
    if (!segment.empty()) uri.append("/").append(segment);
  }
  if (uri.size() == path_start) uri += '/';
  // The normal form may be the longer one, and must parse again.
  if (uri.size() > kMaxLocationBytes) return TooLong(uri.size());
  return Location(std::move(uri), path_start);
}

std::string_view Location::scheme() const {
  return std::string_view(uri_).substr(0, uri_.find(':'));
}

std::string_view Location::name() const {
  return std::string_view(uri_).substr(uri_.rfind('/') + 1);
}

bool Location::Contains(const Location& other) const {
  if (!other.uri_.starts_with(uri_)) return false;
  return other.uri_.size() == uri_.size() || name().empty() || other.uri_[uri_.size()] == '/';
}

std::optional<Location> Location::Parent() const {
  if (name().empty()) return std::nullopt;
  return Location(uri_.substr(0, std::max(uri_.rfind('/'), path_start_ + 1)), path_start_, tenant_);
}

}  // namespace tarn
