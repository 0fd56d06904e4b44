#include "catalog/metadata_search.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "base/uuid.h"
#include "catalog/metadata_files.h"

namespace tarn::catalog {
namespace {

constexpr std::string_view kVersionHint = "version-hint.text";

// `v3` is Hadoop's and `00003-UUID` a catalog's. Numbers compare only within one naming.
enum class Naming : std::uint8_t { kHadoop, kCatalog, kOther };

struct Candidate {
  std::string name;
  std::string stem;
  Naming naming = Naming::kOther;
  std::int64_t number = 0;
  Result<NewestFile> contents;
};

std::optional<Candidate> CandidateNamed(std::string_view name) {
  for (const std::string_view suffix :
       {".gz.metadata.json", ".metadata.json.gz", ".metadata.json"}) {
    if (!name.ends_with(suffix)) continue;
    const std::string_view stem = name.substr(0, name.size() - suffix.size());
    Candidate candidate{.name = std::string(name), .stem = std::string(stem)};
    const bool hadoop = stem.starts_with('v');
    const auto number =
        ParseInteger<std::int64_t>(hadoop ? stem.substr(1) : stem.substr(0, stem.find('-')));
    if (number && !IsUuid(stem)) {
      candidate.naming = hadoop ? Naming::kHadoop : Naming::kCatalog;
      candidate.number = *number;
    }
    return candidate;
  }
  return std::nullopt;
}

// Highest number first.
std::vector<Candidate> CandidatesAmong(std::vector<storage::ListedFile> files) {
  std::ranges::sort(files, {}, &storage::ListedFile::name);
  std::vector<Candidate> candidates;
  for (const storage::ListedFile& file : files) {
    if (auto candidate = CandidateNamed(file.name)) candidates.push_back(*std::move(candidate));
  }
  // Hadoop writes each version under a bare UUID, and commits it by giving it a number.
  if (std::ranges::contains(candidates, Naming::kHadoop, &Candidate::naming)) {
    std::erase_if(candidates, [](const Candidate& each) { return IsUuid(each.stem); });
  }
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::number);
  return candidates;
}

Result<Metadata> ReadEitherKind(storage::ObjectStore& files, const Catalog& catalog,
                                std::string_view file) {
  Result<Metadata> table = ReadMetadataFile(files, catalog, EntryKind::kTable, file);
  if (!FailedWith(table, ErrorCode::kInvalidArgument)) return table;
  Result<Metadata> view = ReadMetadataFile(files, catalog, EntryKind::kView, file);
  return FailedWith(view, ErrorCode::kInvalidArgument) ? table : view;
}

NewestFile Summary(const Metadata& metadata, std::string file) {
  return {.kind = KindOf(metadata),
          .uuid = LowerCaseAscii(UuidOf(metadata)),
          .file = std::move(file),
          .updated = LastUpdated(metadata)};
}

class FolderSearch {
 public:
  FolderSearch(storage::ObjectStore& files, const Catalog& catalog, Location folder)
      : files_(files), catalog_(catalog), folder_(std::move(folder)) {}

  Result<FolderFindings> Run() {
    storage::FolderListing listing =
        TARN_TRY(files_.List(TARN_TRY(catalog_.fence.Admit(folder_.uri()))));
    if (std::ranges::contains(listing.files, kVersionHint, &storage::ListedFile::name)) {
      TARN_TRY(ReadHint());
    }
    TARN_TRY(ReadHeads(CandidatesAmong(std::move(listing.files))));

    FolderFindings findings{.folders = std::move(listing.folders)};
    std::ranges::sort(findings.folders);
    std::map<std::string, std::vector<const Candidate*>> by_uuid;
    for (const Candidate& head : heads_) {
      if (head.contents) by_uuid[head.contents->uuid].push_back(&head);
    }
    for (const auto& versions : std::views::values(by_uuid)) {
      if (const Result<const Candidate*> newest = Newest(versions)) {
        findings.entries.push_back(*(*newest)->contents);
      } else {
        findings.problems.push_back(newest.error().message);
      }
    }
    if (by_uuid.empty() && !heads_.empty()) {
      findings.problems.push_back(heads_.front().contents.error().message);
    }
    return findings;
  }

 private:
  std::string UriOf(std::string_view name) const {
    return fmt::format("{}{}{}", folder_.uri(), folder_.name().empty() ? "" : "/", name);
  }

  Status ReadHint() {
    const Location file = TARN_TRY(catalog_.fence.Admit(UriOf(kVersionHint)));
    hint_ = Trimmed(TARN_TRY(files_.Read(file, kMaxLocationBytes)));
    return {};
  }

  // The files that no other follows. A log spares the reading of a hundred older ones.
  Status ReadHeads(std::vector<Candidate> candidates) {
    std::set<Location> followed;
    const auto is_followed = [&](const Candidate& candidate) {
      const Result<Location> file = catalog_.fence.Admit(UriOf(candidate.name));
      return file && followed.contains(*file);
    };
    for (Candidate& candidate : candidates) {
      if (is_followed(candidate)) continue;
      const std::string file = UriOf(candidate.name);
      const Result<Metadata> metadata = ReadEitherKind(files_, catalog_, file);
      if (!metadata && !IsRefusal(metadata.error().code)) return std::unexpected(metadata.error());
      if (metadata) followed.merge(EarlierFiles(catalog_, *metadata));
      candidate.contents =
          metadata.transform([&](const auto& read) { return Summary(read, file); });
      heads_.push_back(std::move(candidate));
    }
    std::erase_if(heads_, is_followed);
    return {};
  }

  bool IsHinted(const Candidate& candidate) const {
    return hint_ == candidate.name || hint_ == candidate.stem || "v" + hint_ == candidate.stem;
  }

  // `versions` are the heads with one UUID, highest number first.
  Result<const Candidate*> Newest(const std::vector<const Candidate*>& versions) const {
    std::map<Naming, const Candidate*> highest;
    for (const Candidate* version : versions) {
      const auto [slot, first] = highest.try_emplace(version->naming, version);
      if (!first && slot->second->number == version->number && IsHinted(*version)) {
        slot->second = version;
      }
    }
    const auto updated = [](const Candidate* version) { return version->contents->updated; };
    const Candidate* newest = std::ranges::max(std::views::values(highest), {}, updated);
    for (const Candidate& other : heads_) {
      if (&other == newest || other.naming != newest->naming || other.number < newest->number) {
        continue;
      }
      if (!other.contents) {
        return Invalid("{} may not be the newest: {}", UriOf(newest->name),
                       other.contents.error().message);
      }
      if (other.contents->uuid == newest->contents->uuid && !IsHinted(*newest)) {
        return Invalid("Either {} or {} was committed; import the one that its catalog names",
                       UriOf(newest->name), other.name);
      }
    }
    return newest;
  }

  storage::ObjectStore& files_;
  const Catalog& catalog_;
  const Location folder_;
  std::string hint_;
  std::vector<Candidate> heads_;
};

}  // namespace

Result<FolderFindings> SearchForMetadata(storage::ObjectStore& files, const Catalog& catalog,
                                         std::string_view location) {
  // Not its real name, whose scheme may be one that only Tarn knows.
  const Location spelled = TARN_TRY(Location::Parse(location));
  if (!CandidateNamed(spelled.name())) return FolderSearch(files, catalog, spelled).Run();
  const Metadata metadata = TARN_TRY(ReadEitherKind(files, catalog, spelled.uri()));
  return FolderFindings{.entries = {Summary(metadata, spelled.uri())}};
}

std::set<Location> EarlierFiles(const Catalog& catalog, const Metadata& metadata) {
  std::set<Location> files;
  if (const auto* table = std::get_if<iceberg::TableMetadata>(&metadata)) {
    for (const iceberg::MetadataLogEntry& entry : table->metadata_log) {
      if (auto file = catalog.fence.Admit(*entry.file)) files.insert(*std::move(file));
    }
  }
  return files;
}

Timestamp LastUpdated(const Metadata& metadata) {
  if (const auto* table = std::get_if<iceberg::TableMetadata>(&metadata))
    return table->last_updated;
  const auto& log = std::get<iceberg::ViewMetadata>(metadata).version_log;
  return log.empty() ? Timestamp() : log.back().timestamp;
}

}  // namespace tarn::catalog
