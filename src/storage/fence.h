#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/location.h"
#include "base/result.h"

namespace tarn::storage {

// Says where a catalog may read, write and delete. Immutable, and cheap to copy.
class Fence {
 public:
  // Resolves the symbolic links in the operator's own paths, once; the folders need not exist yet.
  // Fails with kInvalidArgument on a root that is malformed or lies in `private_dir`, and with
  // kUnsupported on one that is not on local disk.
  static Result<Fence> Make(std::span<const std::string> allowed_uris,
                            const std::filesystem::path& private_dir);

  // The real location that `uri` names: a root spelled through a link is replaced by its real path,
  // so that each file has one name. Does no I/O. Fails as Location::Parse does, and with kForbidden
  // outside the roots or inside the private folder, even if a root encloses that.
  Result<Location> Admit(std::string_view uri) const;

 private:
  struct Rules;

  explicit Fence(std::shared_ptr<const Rules> rules) : rules_(std::move(rules)) {}

  std::shared_ptr<const Rules> rules_;
};

}  // namespace tarn::storage
