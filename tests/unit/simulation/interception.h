#pragma once

#include <cstdint>

#include "disk.h"
#include "faults.h"

namespace tarn::simulation {

// Beneath the disk's root.
constexpr std::string_view kPrivateFolder = "private";

// Syncs that report success and do nothing, as if the product had left them out.
enum class IgnoredSyncs : std::uint8_t { kNone, kOfFiles, kOfFolders, kOfTheStore };

// While it lives, the system calls that Tarn and SQLite make beneath the disk's root meet their
// fate in `faults` and are told to `disk`, and UUIDs come from `uuids`. One at a time.
struct Interception {
  Interception(Disk& disk, Faults& faults, Dice uuids, IgnoredSyncs ignored);
  Interception(const Interception&) = delete;
  Interception& operator=(const Interception&) = delete;
  ~Interception();

  Disk& disk;
  Faults& faults;
  Dice uuids;
  const IgnoredSyncs ignored;
};

}  // namespace tarn::simulation
