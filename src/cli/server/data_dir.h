#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/result.h"
#include "cli/settings/file.h"
#include "http/client.h"

namespace tarn::cli {

// How commands reach a running server, as its administrator.
struct ServerInfo {
  http::Endpoint endpoint;
  std::string url;      // For other clients, which check a certificate by its name.
  std::string secret;   // New for each run.
  std::string project;  // The default one.
};

std::filesystem::path PrivateFolder(const std::filesystem::path& data_dir);

// Creates what is missing of an absolute path, and closes its last folder to other users.
Status CreatePrivateFolder(const std::filesystem::path& path);

// A data directory that this process alone serves, until the object is destroyed.
class DataDir {
 public:
  // Creates what is missing, and closes the private folder to other users. Fails with
  // kAlreadyExists while another server holds the directory.
  static Result<DataDir> Claim(const std::filesystem::path& path);

  // FindServer finds the latest `info` until Withdraw. Withdraw before giving up the port.
  Status Announce(const ServerInfo& info);
  void Withdraw();

 private:
  DataDir(std::filesystem::path path, File lock);

  std::filesystem::path path_;
  File lock_;
  std::optional<File> announcement_;
};

// Fails with kNotFound unless the server that announced itself there is still running: after a
// crash, its port may belong to anyone.
Result<ServerInfo> FindServer(const std::filesystem::path& data_dir);

}  // namespace tarn::cli
