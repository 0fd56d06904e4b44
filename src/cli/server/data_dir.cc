#include "cli/server/data_dir.h"

#include <system_error>
#include <utility>

#include <boost/json/serialize.hpp>
#include <fcntl.h>
#include <sys/file.h>

#include "base/json/object.h"
#include "base/json/parse.h"

namespace tarn::cli {
namespace {

namespace fs = std::filesystem;

fs::path ServerFile(const fs::path& data_dir) { return PrivateFolder(data_dir) / "server.json"; }

// Syncs each new folder's entry: a store that a power cut can unlink is not durable.
Status CreateFolders(const fs::path& path) {
  std::error_code error;
  if (fs::is_directory(path, error)) return {};
  TARN_TRY(CreateFolders(path.parent_path()));
  fs::create_directory(path, error);
  if (error) {
    return Fail(ErrorCode::kIo, "Cannot create the folder {}: {}", path.string(), error.message());
  }
  return File::Open(path.parent_path(), O_RDONLY | O_DIRECTORY).and_then(&File::Sync);
}

Result<ServerInfo> ParseServerInfo(std::string_view text) {
  const boost::json::value json = TARN_TRY(ParseJson(text));
  const JsonObject object = TARN_TRY(FromJson<JsonObject>(json, "server.json"));
  const std::string address = TARN_TRY(object.Required<std::string>("address"));
  ServerInfo info;
  info.endpoint.address = TARN_TRY(http::ParseAddress(address));
  info.endpoint.pins = TARN_TRY(object.Required<std::vector<std::string>>("pins"));
  info.url = TARN_TRY(object.Required<std::string>("url"));
  info.secret = TARN_TRY(object.Required<std::string>("secret"));
  info.project = TARN_TRY(object.Required<std::string>("project"));
  return info;
}

}  // namespace

fs::path PrivateFolder(const fs::path& data_dir) { return data_dir / "private"; }

Status CreatePrivateFolder(const fs::path& path) {
  TARN_TRY(CreateFolders(path));
  std::error_code error;
  fs::permissions(path, fs::perms::owner_all, error);
  if (error) {
    return Fail(ErrorCode::kIo, "Cannot make {} private: {}", path.string(), error.message());
  }
  return {};
}

Result<DataDir> DataDir::Claim(const fs::path& path) {
  TARN_TRY(CreatePrivateFolder(PrivateFolder(path)));
  File lock = TARN_TRY(File::Open(PrivateFolder(path) / "lock", O_RDWR | O_CREAT));
  const bool locked = TARN_TRY(lock.TryLock(LOCK_EX));
  if (!locked) {
    const Result<ServerInfo> other = FindServer(path);
    return Fail(ErrorCode::kAlreadyExists,
                "The data directory {} is already in use by another server{}", path.string(),
                other ? ", at " + other->url : "");
  }
  return DataDir(path, std::move(lock));
}

DataDir::DataDir(fs::path path, File lock) : path_(std::move(path)), lock_(std::move(lock)) {}

// The file carries a lock of its own, taken before it appears. The directory's would also vouch for
// the file of a crashed server while its successor starts.
Status DataDir::Announce(const ServerInfo& info) {
  const fs::path draft = ServerFile(path_) += ".new";
  File file = TARN_TRY(File::Open(draft, O_WRONLY | O_CREAT | O_TRUNC));
  TARN_TRY(file.TryLock(LOCK_EX));
  const boost::json::object json{{"url", info.url},
                                 {"address", http::FormatAddress(info.endpoint.address)},
                                 {"pins", ToJson(info.endpoint.pins)},
                                 {"secret", info.secret},
                                 {"project", info.project}};
  TARN_TRY(file.WriteAll(boost::json::serialize(json) + "\n"));
  TARN_TRY(Rename(draft, ServerFile(path_)));
  announcement_.emplace(std::move(file));
  return {};
}

void DataDir::Withdraw() {
  std::error_code ignored;  // Without its lock, a file left behind does no harm.
  fs::remove(ServerFile(path_), ignored);
  announcement_.reset();
}

Result<ServerInfo> FindServer(const fs::path& data_dir) {
  const auto not_running = Fail(ErrorCode::kNotFound,
                                "No server is running on the data directory {}. Start one with "
                                "'tarn serve', or name its directory with --data",
                                data_dir.string());
  Result<File> opened = File::Open(ServerFile(data_dir), O_RDONLY);
  if (FailedWith(opened, ErrorCode::kNotFound)) return not_running;
  const File file = TARN_TRY(std::move(opened));
  const bool abandoned = TARN_TRY(file.TryLock(LOCK_SH));
  // A running server also lets go of a file once it has put another in its place.
  if (abandoned) return file.IsUnlinked() ? FindServer(data_dir) : not_running;
  return file.ReadAll().and_then(ParseServerInfo);
}

}  // namespace tarn::cli
