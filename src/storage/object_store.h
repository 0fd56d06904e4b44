#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/location.h"
#include "base/result.h"
#include "storage/syncs.h"

namespace tarn::storage {

// Gives a file's next piece, which is empty only at the end.
using Pieces = std::function<Result<std::string>()>;

// A path on this machine. If the file is a copy, it stays there for as long as this is held.
using HeldPath = std::shared_ptr<const std::string>;

constexpr std::size_t kMaxListedNames = 1'000'000;

struct ListedFile {
  std::string name;
  std::int64_t bytes = 0;
  Timestamp modified = Timestamp::max();  // That, if it is unknown.
};

// The last segments of what lies directly in a folder, in no order.
struct FolderListing {
  std::vector<ListedFile> files;
  std::vector<std::string> folders;

  // A folder's `name` ends in a slash. One that is otherwise empty, as a folder's placeholder and a
  // doubled slash give in a bucket, is left out. Fails with kTooLarge past kMaxListedNames.
  Status Add(std::string_view name, std::int64_t bytes = 0, Timestamp modified = Timestamp::max()) {
    if (files.size() + folders.size() == kMaxListedNames) {
      return Fail(ErrorCode::kTooLarge, "The folder holds more than {} names", kMaxListedNames);
    }
    const bool is_folder = name.ends_with('/');
    if (is_folder) name.remove_suffix(1);
    if (name.empty()) return {};
    if (is_folder) {
      folders.emplace_back(name);
    } else {
      files.emplace_back(std::string(name), bytes, modified);
    }
    return {};
  }
};

// Whole files, written once. A store reaches whatever it is asked for: pass it only locations that
// a Fence admitted. Thread-safe.
class ObjectStore {
 public:
  virtual ~ObjectStore() = default;

  // Fails with kNotFound, or with kTooLarge if the file has more than `max_bytes`.
  virtual Result<std::string> Read(const Location& location, std::size_t max_bytes) = 0;

  // Never replaces a file: fails with kAlreadyExists instead. On success the file and the folders
  // that lead to it survive a power cut. A failure leaves no partial file, but a crash may, so
  // publish the location only after this returns. After a fault the whole file may be there.
  virtual Status Create(const Location& location, std::string_view bytes) = 0;

  // As Create, for a caller with other work to do while the file becomes durable. It is so only
  // once the syncs have succeeded; if they fail, the caller removes it.
  virtual Result<Syncs> BeginCreate(const Location& location, std::string_view bytes) {
    TARN_TRY(Create(location, bytes));
    return Syncs();
  }

  // As Create, for a file that may be too large to hold in memory.
  virtual Status CreateInPieces(const Location& location, const Pieces& next) = 0;

  // Gives a file that a client wrote the durability of one from Create. In most stores it has that.
  virtual Status MakeDurable(const Location& /*location*/) { return {}; }

  // Succeeds if the file is already missing. Never removes a folder.
  virtual Status Remove(const Location& location) = 0;

  // Whether there is a file at `location`. A folder is not a file.
  virtual Result<bool> Exists(const Location& location) = 0;

  // Empty for a folder that does not exist.
  virtual Result<FolderListing> List(const Location& folder) {
    return Fail(ErrorCode::kUnsupported, "Tarn cannot list folders such as {}", folder.uri());
  }

  // Where another process of this machine can read the file. The path holds no symbolic link.
  // Fails with kNotFound.
  virtual Result<HeldPath> LocalPath(const Location& location) = 0;

  // Like Exists, but never waits for I/O, so network threads may call it. False when unsure.
  virtual bool KnownToExist(const Location& location) = 0;
};

}  // namespace tarn::storage
