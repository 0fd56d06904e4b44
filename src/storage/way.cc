#include "storage/way.h"

#include <cstddef>
#include <memory>
#include <ranges>
#include <tuple>

#include <fmt/ranges.h>

namespace tarn::storage {
namespace {

constexpr std::size_t kMostOpenFolders = 8;

// A new table's metadata goes beneath two new folders.
constexpr std::size_t kUsualNewFolders = 2;

}  // namespace

Result<Way> Way::Make(std::span<const std::string> names, DurableFolders& durable) {
  const auto walk = [&](Folder start, std::size_t depth) -> Result<Way> {
    Way way(std::move(start), durable);
    for (const std::string& name : names.subspan(depth)) TARN_TRY(way.Enter(name));
    return way;
  };
  for (std::size_t left = 0; left <= kUsualNewFolders && left < names.size(); ++left) {
    const std::size_t depth = names.size() - left;
    std::optional<Folder> known =
        Folder::OpenAtOnce(fmt::format("/{}", fmt::join(names.first(depth), "/")));
    if (known && durable.Contains(known->identity())) return walk(*std::move(known), depth);
  }
  return walk(TARN_TRY(Folder::Root()), 0);
}

Status Way::CreateFile(const std::string& name, const Folder::Fill& fill) {
  TARN_TRY(end_.CreateFile(name, fill));
  Status synced = SyncEntries();
  if (!synced) std::ignore = end_.RemoveFile(name);
  return synced;
}

Status Way::SyncFile(const std::string& name) {
  TARN_TRY(end_.SyncFile(name));
  return SyncEntries();
}

Result<Syncs> Way::BeginFile(const std::string& name, std::string_view bytes,
                             const Background& background) && {
  const auto write = [&](const Descriptor& file, std::string_view path) {
    return file.Write(bytes, path);
  };
  const auto file = std::make_shared<const Descriptor>(TARN_TRY(end_.FillFile(name, write)));
  const auto way = std::make_shared<Way>(std::move(*this));
  std::vector<std::future<Status>> running;
  running.push_back(
      background([file, path = way->end_.PathOf(name)] { return file->SyncAndEvict(path); }));
  running.push_back(background([way] { return way->end_.Sync(); }));
  for (const UnsyncedEntry& entry : way->unsynced_) {
    running.push_back(background([way, &entry] { return entry.parent.Sync(); }));
  }
  return Syncs(std::move(running), [way] { way->RecordEntries(); });
}

Status Way::Enter(const std::string& name) {
  Result<Folder> existing = end_.OpenFolder(name);
  const bool missing = FailedWith(existing, ErrorCode::kNotFound);
  if (missing) TARN_TRY(end_.MakeFolder(name));
  Folder next = TARN_TRY(missing ? end_.OpenFolder(name) : std::move(existing));
  Folder parent = std::exchange(end_, std::move(next));
  // What lies in a folder that we may only pass through, such as /home, is the operator's work.
  if (missing || (!durable_.Contains(end_.identity()) && parent.IsReadable())) {
    unsynced_.emplace_back(std::move(parent), end_.identity());
  }
  return unsynced_.size() < kMostOpenFolders ? Status() : SyncEntries();
}

Status Way::SyncEntries() {
  for (const UnsyncedEntry& entry : unsynced_ | std::views::reverse) TARN_TRY(entry.parent.Sync());
  RecordEntries();
  return {};
}

// Only once all are durable, since Make trusts a recorded folder for the whole way.
void Way::RecordEntries() {
  for (UnsyncedEntry& entry : std::exchange(unsynced_, {})) durable_.Add(std::move(entry.identity));
}

}  // namespace tarn::storage
