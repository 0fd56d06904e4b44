#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "dice.h"

namespace tarn::simulation {

// Knows what would be left of a real folder after a power cut, by POSIX's weakest promise: a sync
// of a file keeps its bytes but not its name, and a sync of a folder keeps only its own entries.
class Disk {
 public:
  using Path = std::filesystem::path;

  // The folder is empty, and durable.
  explicit Disk(Path root) : root_(std::move(root)) {}

  const Path& root() const { return root_; }

  void Synced(const Path& path);

  // Whatever next has this name is another file.
  void Unlinked(const Path& path) { live_.erase(path); }

  // Syncs `path` and the way to it, as a careful engine does.
  void SyncWithFolders(const Path& path);

  // Each entry, size and sector that was not synced is kept or lost on its own. No file may be
  // open.
  void CutPower(Dice dice, std::uint64_t percent_kept);

 private:
  // As last synced.
  struct Node {
    bool is_folder = false;
    std::string bytes;
    std::map<std::string, std::shared_ptr<Node>> entries;
  };

  std::shared_ptr<Node> NodeAt(const Path& path);
  void DamageFolder(const Path& folder, Dice& dice, std::uint64_t percent_kept);
  void DamageFile(const Path& file, Dice dice, std::uint64_t percent_kept);
  static void Restore(const Path& path, const Node& node);

  const Path root_;
  std::map<std::string, std::shared_ptr<Node>> live_;
};

}  // namespace tarn::simulation
