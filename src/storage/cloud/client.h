#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/properties.h"
#include "base/result.h"
#include "storage/cloud_location.h"
#include "storage/delegate.h"
#include "storage/object_store.h"

// What the server asks of a cloud's module: a shared object that alone links that cloud's SDK, so
// that a server pays only for the clouds that it uses. A module links none of Tarn's libraries, and
// can use only what their headers define inline.
namespace tarn::storage {

struct ClientOptions {
  Properties settings;           // The catalog's, which ChangeSettings accepted.
  std::chrono::seconds timeout;  // For a request to connect, or to make progress.
  int retries = 0;
  std::string authorities;  // A PEM file. The SDKs' own paths are those of the building machine.
};

// The name under which an object's metadata has the id of the write that made it.
constexpr std::string_view kWriteIdKey = "tarnwrite";

struct ObjectPiece {
  std::string bytes;
  std::uint64_t object_size = 0;
  std::string version;  // Changes when the object is replaced.
};

// Single operations, each with the SDK's retries. Thread-safe, and never throws. An error gives
// only the cause, and its code says what the cloud answered:
//
//   kNotFound         the bucket has no such object
//   kAlreadyExists    a write found its place taken, perhaps by an earlier attempt of its own
//   kUnauthenticated  there are no credentials, or the cloud does not accept them
//   kForbidden        the credentials lack the right
//   kInvalidArgument  any other refusal, such as for a missing bucket or a wrong region
//   kIo               no answer, or a fault
class CloudClient : public Delegate {
 public:
  // Up to `length` bytes. At or past the object's end it gives an ObjectPiece with nothing set.
  virtual Result<ObjectPiece> Get(const CloudObject& object, std::uint64_t offset,
                                  std::size_t length) = 0;

  // Empty for an object that Tarn did not write.
  virtual Result<std::string> WriteIdOf(const CloudObject& object) = 0;

  // Neither replaces an object, nor leaves part of one. All parts but the last have one size, which
  // is a whole number of MiB, and at least 5.
  virtual Status Put(const CloudObject& object, const std::string& write_id,
                     std::string_view bytes) = 0;
  virtual Status PutParts(const CloudObject& object, const std::string& write_id,
                          const Pieces& next) = 0;

  // May succeed for a missing object.
  virtual Status Delete(const CloudObject& object) = 0;

  // The key of `folder` is empty, or ends in a slash.
  virtual Result<FolderListing> List(const CloudObject& folder) = 0;
};

// A module exports one of these as `kTarnCloudModule`.
struct CloudModule {
  const char* version;  // Tarn's.
  Result<std::unique_ptr<CloudClient>> (*open)(const ClientOptions& options);
};

// What follows the folder in a key of its listing.
inline std::string_view NameIn(const CloudObject& folder, std::string_view key) {
  return key.starts_with(folder.key) ? key.substr(folder.key.size()) : "";
}

// The code for an HTTP status that has no meaning of its own in the operation.
constexpr ErrorCode CodeOfStatus(int status) {
  if (status == 401) return ErrorCode::kUnauthenticated;
  if (status == 403) return ErrorCode::kForbidden;
  const bool refused = status >= 300 && status < 500 && status != 408 && status != 429;
  return refused || status == 501 ? ErrorCode::kInvalidArgument : ErrorCode::kIo;
}

}  // namespace tarn::storage
