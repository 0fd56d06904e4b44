#include "maintenance/sweeper.h"

#include "catalog/locations.h"
#include "catalog/reach.h"

namespace tarn::maintenance {
Status RequireDeletionAllowed(const Job& job, const catalog::Entry& entry) {
  if (catalog::AllowsDeletion(entry.metadata)) return {};
  return Invalid("{} has gc.enabled=false, so its snapshots and files all stay", Display(job.name));
}

Status Sweeper::Spare(const catalog::Metadata& metadata, std::string_view file) {
  catalog::Metadata news = metadata;
  std::erase_if(std::get<iceberg::TableMetadata>(news).snapshots,
                [&](const auto& snapshot) { return !walked_.insert(snapshot->id).second; });
  const auto spare = [&](std::string_view path) { reached_.insert(catalog::LastSegment(path)); };
  const catalog::Walk walk{.may_read = [&](const Location& /*file*/) -> Result<bool> {
                             TARN_TRY(job_.progress.Proceed());
                             return true;
                           },
                           .visit =
                               [&](const Location& each) {
                                 spare(each.name());
                                 return Status();
                               },
                           .live_only = true,
                           .fenced_off = spare};
  const catalog::Blind blind = TARN_TRY(
      catalog::WalkFiles(job_.parts.backend().files, *job_.call.catalog, news, file, walk));
  if (blind.missing == 0 && blind.unreadable == 0) return {};
  return Invalid(
      "Of the manifests and lists of {}, {} are missing and {} cannot be read, so any file may be "
      "in use",
      Display(job_.name), blind.missing, blind.unreadable);
}

Status Sweeper::Delete(const std::set<Location>& files) {
  if (files.empty()) return {};
  const catalog::Backend& backend = job_.parts.backend();
  const catalog::EntryPtr latest = TARN_TRY(job_.Load());
  TARN_TRY(RequireDeletionAllowed(job_, *latest));
  if (!job_.dry_run) TARN_TRY(Spare(latest->metadata, latest->record.metadata_location));
  const auto locations = TARN_TRY(backend.store.Read(
      [&](store::Transaction& tx) { return store::LocationsOf(tx, job_.table); }));
  catalog::Deleter deleter = TARN_TRY(catalog::Deleter::For(
      backend, job_.table, catalog::UuidOf(latest->metadata), locations,
      catalog::Deleter::Depth::kAllFilesOfWholeTables, [&] { return job_.progress.Proceed(); }));
  const std::vector<Location> doomed = TARN_TRY(Deletable(files, deleter, *latest));
  job_.progress.Add("planned-files", std::ssize(doomed));
  for (const Location& file : doomed) {
    if (job_.dry_run) {
      job_.progress.Note("Would delete " + file.uri());
      continue;
    }
    TARN_TRY(job_.progress.Proceed());
    TARN_TRY(deleter.Delete(file));
    job_.progress.Add("deleted-files", 1);
  }
  return {};
}

Result<std::vector<Location>> Sweeper::Deletable(const std::set<Location>& files,
                                                 catalog::Deleter& deleter,
                                                 const catalog::Entry& latest) const {
  const catalog::FileNames borrowed = TARN_TRY(job_.parts.metastore.borrowings().Into(
      catalog::FoldersOf(latest.metadata), job_.table, [&] { return job_.progress.Proceed(); }));
  std::vector<Location> deletable;
  for (const Location& file : files) {
    const std::string name(file.name());
    if (reached_.contains(name)) continue;
    if (!borrowed.contains(name) && TARN_TRY(deleter.MayDelete(file))) {
      deletable.push_back(file);
    } else {
      job_.progress.Add("others-files", 1);
    }
  }
  return deletable;
}

}  // namespace tarn::maintenance
