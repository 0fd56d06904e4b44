#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/location.h"
#include "base/result.h"

namespace tarn::storage {

// How a catalog reaches clouds.
struct CloudAccess {
  Tenant tenant{};
  bool gs_is_google = false;  // Then no built-in bucket is open to it.
};

// One of the operator's folders, under both of its names.
struct Root {
  Location spelled;
  Location real;

  bool Contains(const Location& location) const {
    return spelled.Contains(location) || real.Contains(location);
  }
};

// Says where a catalog may read, write and delete. Immutable, and cheap to copy.
class Fence {
 public:
  // Whether a built-in bucket is open to the catalog at this moment. Must not block.
  using OpensBucket = std::function<bool(std::string_view bucket)>;

  // Resolves the symbolic links in the operator's own paths, once; the folders need not exist yet.
  // Fails with kInvalidArgument on a root that is malformed or lies in `private_dir`, and with
  // kUnsupported on one that is in no store that Tarn knows.
  static Result<Fence> Make(std::span<const std::string> allowed_uris,
                            const std::filesystem::path& private_dir,
                            OpensBucket opens_bucket = nullptr, CloudAccess clouds = {});

  // The real location that `uri` names: a root spelled through a link is replaced by its real path,
  // and a cloud's scheme as cloud_location.h says, so that each file has one name. It carries the
  // fence's tenant. Does no I/O. Fails as Location::Parse does, and with kForbidden outside the
  // roots and the open buckets, or inside the private folder, even if a root encloses that.
  Result<Location> Admit(std::string_view uri) const;

  std::span<const Root> roots() const;

 private:
  struct Rules;

  explicit Fence(std::shared_ptr<const Rules> rules) : rules_(std::move(rules)) {}

  std::shared_ptr<const Rules> rules_;
};

}  // namespace tarn::storage
