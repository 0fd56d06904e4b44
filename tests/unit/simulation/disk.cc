#include "disk.h"

#include <algorithm>
#include <fstream>
#include <set>

#include "support/files.h"

namespace tarn::simulation {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kSectorBytes = 512;

// In one call, since the store's log is read at each of its syncs.
std::string BytesOf(const fs::path& file) {
  std::string bytes(fs::file_size(file), '\0');
  std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

}  // namespace

void Disk::Synced(const Path& path) {
  const std::shared_ptr<Node> node = NodeAt(path);
  if (!node->is_folder) {
    node->bytes = BytesOf(path);
    return;
  }
  node->entries.clear();
  for (const Path& child : fs::directory_iterator(path)) {
    node->entries[child.filename()] = NodeAt(child);
  }
}

// Only the entries on the way: to sync its neighbours too would cover for the server.
void Disk::SyncWithFolders(const Path& path) {
  Synced(path);
  for (Path at = path; at != root_; at = at.parent_path()) {
    NodeAt(at.parent_path())->entries[at.filename()] = NodeAt(at);
  }
}

void Disk::CutPower(Dice dice, std::uint64_t percent_kept) {
  DamageFolder(root_, dice, percent_kept);
  live_.clear();
  Synced(root_);
  for (const Path& path : fs::recursive_directory_iterator(root_)) Synced(path);
}

std::shared_ptr<Disk::Node> Disk::NodeAt(const Path& path) {
  std::shared_ptr<Node>& node = live_[path];
  if (!node) node = std::make_shared<Node>(fs::is_directory(path));
  return node;
}

void Disk::DamageFolder(const Path& folder, Dice& dice, std::uint64_t percent_kept) {
  const auto& synced = NodeAt(folder)->entries;
  std::set<std::string> names;
  for (const auto& [name, node] : synced) names.insert(name);
  for (const Path& child : fs::directory_iterator(folder)) names.insert(child.filename());

  for (const std::string& name : names) {
    const Path path = folder / name;
    const std::shared_ptr<Node> now = fs::exists(path) ? NodeAt(path) : nullptr;
    const std::shared_ptr<Node> then = synced.contains(name) ? synced.at(name) : nullptr;
    if (now != then && dice.Below(100) >= percent_kept) {
      fs::remove_all(path);
      if (then) Restore(path, *then);
    } else if (now && now->is_folder) {
      DamageFolder(path, dice, percent_kept);
    } else if (now) {
      DamageFile(path, dice.Fork(), percent_kept);
    }
  }
}

void Disk::DamageFile(const Path& file, Dice dice, std::uint64_t percent_kept) {
  const std::string written = BytesOf(file);
  std::string left = NodeAt(file)->bytes;
  if (left == written) return;
  if (dice.Below(100) < percent_kept) left.resize(written.size());
  const std::size_t shared = std::min(left.size(), written.size());
  for (std::size_t at = 0; at < shared; at += kSectorBytes) {
    const std::size_t length = std::min(kSectorBytes, shared - at);
    if (dice.Below(100) < percent_kept) left.replace(at, length, written, at, length);
  }
  WriteFile(file, left);
}

void Disk::Restore(const Path& path, const Node& node) {
  if (!node.is_folder) {
    WriteFile(path, node.bytes);
    return;
  }
  fs::create_directory(path);
  for (const auto& [name, child] : node.entries) Restore(path / name, *child);
}

}  // namespace tarn::simulation
