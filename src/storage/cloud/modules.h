#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "storage/cloud/client.h"

namespace tarn::storage {

struct CloudModules {
  std::filesystem::path folder;
  std::string authorities;  // As in ClientOptions.

  // Loads the cloud's module if need be, for good. Thread-safe. Fails with kIo if the module cannot
  // be loaded, and otherwise as a CloudClient does.
  Result<std::unique_ptr<CloudClient>> Open(Cloud cloud, const Properties& settings) const;
};

}  // namespace tarn::storage
