#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.h"

namespace tarn {

constexpr std::size_t kMaxLocationBytes = 4096;

// Whose storage settings reach a location in a cloud. Zero is nobody.
enum class Tenant : std::int64_t {};

// The normalised, absolute name of a file or folder. Iceberg's clients take such text literally, so
// `%`, `?` and `#` are ordinary characters. Locations sort as their URIs do.
class Location {
 public:
  // Accepts `/a`, `file:/a`, `file:///a` and `scheme://bucket/a`; doubled and trailing slashes mean
  // nothing. Fails with kInvalidArgument on a relative path, a `.` or `..` segment, unprintable
  // text, a file on another host, or more than kMaxLocationBytes.
  static Result<Location> Parse(std::string_view text);

  // `file:///a/b` or `s3://bucket/a/b`. Only a root, such as `file:///`, ends in a slash.
  const std::string& uri() const { return uri_; }

  // In lower case.
  std::string_view scheme() const;

  // Starts with a slash, and leaves out the bucket. It is the tail of uri(), so a NUL follows it.
  std::string_view path() const { return std::string_view(uri_).substr(path_start_); }

  // The last segment; empty for a root.
  std::string_view name() const;

  bool is_local() const { return scheme() == "file"; }

  // Whether `other` is this location or lies beneath it.
  bool Contains(const Location& other) const;

  // Empty for a root.
  std::optional<Location> Parent() const;

  // Set by the fence that admitted the location. It plays no part in comparisons.
  Tenant tenant() const { return tenant_; }
  Location For(Tenant tenant) && { return {std::move(uri_), path_start_, tenant}; }

  friend bool operator==(const Location& a, const Location& b) { return a.uri_ == b.uri_; }
  friend std::strong_ordering operator<=>(const Location& a, const Location& b) {
    return a.uri_ <=> b.uri_;
  }

 private:
  Location(std::string uri, std::size_t path_start, Tenant tenant = {})
      : uri_(std::move(uri)), path_start_(path_start), tenant_(tenant) {}

  std::string uri_;
  std::size_t path_start_;
  Tenant tenant_;
};

}  // namespace tarn
