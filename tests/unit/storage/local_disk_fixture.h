#pragma once

#include <filesystem>
#include <string_view>

#include <gtest/gtest.h>

#include "storage/local_disk.h"
#include "support/files.h"
#include "support/matchers.h"

namespace tarn::storage {

class LocalDiskFixture : public testing::Test {
 protected:
  std::filesystem::path Path(std::string_view relative) const { return folder_.path() / relative; }

  Location At(std::string_view relative) const {
    return Must(Location::Parse(Path(relative).native()));
  }

  LocalDisk& disk() { return disk_; }

 private:
  TempDir folder_;
  LocalDisk disk_{SyncThreads()};
};

}  // namespace tarn::storage
