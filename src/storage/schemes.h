#pragma once

#include <optional>
#include <string>

#include "storage/object_store.h"

namespace tarn::storage {

// The built-in bucket that a real `gs:` location is in.
inline std::optional<std::string> BucketOf(const Location& location) {
  constexpr std::string_view kOrigin = "gs://";
  const std::string& uri = location.uri();
  if (!uri.starts_with(kOrigin)) return std::nullopt;
  return uri.substr(kOrigin.size(), uri.size() - kOrigin.size() - location.path().size());
}

// Hands each location to the store of its scheme.
class SchemeRouter final : public ObjectStore {
 public:
  SchemeRouter(ObjectStore& disk, ObjectStore& buckets, ObjectStore& clouds)
      : disk_(disk), buckets_(buckets), clouds_(clouds) {}

  Result<std::string> Read(const Location& location, std::size_t max_bytes) override {
    return Of(location).Read(location, max_bytes);
  }
  Status Create(const Location& location, std::string_view bytes) override {
    return Of(location).Create(location, bytes);
  }
  Result<Syncs> BeginCreate(const Location& location, std::string_view bytes) override {
    return Of(location).BeginCreate(location, bytes);
  }
  Status CreateInPieces(const Location& location, const Pieces& next) override {
    return Of(location).CreateInPieces(location, next);
  }
  Status MakeDurable(const Location& location) override {
    return Of(location).MakeDurable(location);
  }
  Status Remove(const Location& location) override { return Of(location).Remove(location); }
  Result<bool> Exists(const Location& location) override { return Of(location).Exists(location); }
  Result<FolderListing> List(const Location& folder) override { return Of(folder).List(folder); }
  Result<HeldPath> LocalPath(const Location& location) override {
    return Of(location).LocalPath(location);
  }
  bool KnownToExist(const Location& location) override {
    return Of(location).KnownToExist(location);
  }

 private:
  ObjectStore& Of(const Location& location) {
    if (location.is_local()) return disk_;
    return location.scheme() == "gs" ? buckets_ : clouds_;
  }

  ObjectStore& disk_;
  ObjectStore& buckets_;
  ObjectStore& clouds_;
};

}  // namespace tarn::storage
