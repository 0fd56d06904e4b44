#include "engine.h"

#include <algorithm>
#include <ranges>

#include "base/json/parse.h"
#include "base/uuid.h"
#include "iceberg/avro/manifest.h"
#include "iceberg/json/metadata.h"
#include "iceberg/json/requests.h"
#include "support/matchers.h"

namespace tarn::simulation {
namespace {

using catalog::Call;
using catalog::EntryKind;
using catalog::Metastore;

constexpr std::string_view kMarkPrefix = "mark-";

template <class T>
T FromText(Result<T> (*parse)(JsonObject), std::string_view text) {
  const boost::json::value json = Must(ParseJson(text));
  return Must(parse(JsonObject(json.as_object())));
}

Status Outcome(const Result<catalog::EntryPtr>& result) {
  return result.transform([](const auto& /*entry*/) {});
}

const iceberg::TableMetadata& MetadataOf(const catalog::Entry& entry) {
  return std::get<iceberg::TableMetadata>(entry.metadata);
}

Request Registering(const std::string& name, const std::string& file, const Table& table) {
  const catalog::Registration registration{
      .kind = EntryKind::kTable, .name = NameOf(name), .file = file};
  return {.send =
              [=](Metastore& metastore, const Call& call) {
                return Outcome(metastore.creator().Register(call, registration));
              },
          .effect = [=](World& world) { return world.emplace(name, table).second; },
          .fragile = true};
}

}  // namespace

catalog::EntryName NameOf(const std::string& table) { return {.space = {"shop"}, .name = table}; }

Request Engine::Create(const std::string& name, Home home) {
  const int number = ++number_;
  catalog::NewEntry entry{.name = NameOf(name), .definition = Definition()};
  if (home == Home::kObjectStore) entry.location = fmt::format("gs://objects/{}", number);
  return {
      .words = fmt::format("{}: create {} {}", number, name, entry.location.value_or("on disk")),
      .send = [=](Metastore& metastore,
                  const Call& call) { return Outcome(metastore.creator().Create(call, entry)); },
      .effect = [=](World& world) { return world.emplace(name, Table{number}).second; }};
}

Request Engine::Mark(const std::string& name) {
  constexpr std::string_view kCommit =
      R"({{"requirements":[],"updates":[{{"action":"set-properties","updates":{{"{}{}":""}}}}]}})";
  const int number = ++number_;
  const catalog::NamedCommit commit{
      NameOf(name),
      FromText(&iceberg::ParseTableCommit, fmt::format(kCommit, kMarkPrefix, number))};
  return {.words = fmt::format("{}: mark {}", number, name),
          .send =
              [=](Metastore& metastore, const Call& call) {
                return Outcome(metastore.committer().CommitOne(call, commit));
              },
          .effect =
              [=](World& world) {
                return world.contains(name) && world.at(name).marks.insert(number).second;
              }};
}

Request Engine::Append(const std::vector<Sight>& tables) {
  const int number = ++number_;
  Request request{.words = fmt::format("{}: append to", number), .unique = true};
  std::vector<catalog::NamedCommit> commits;
  World bases;
  for (const Sight& table : tables) {
    request.words += " " + table.name;
    commits.push_back(AddSnapshot(table, request.files));
    bases[table.name] = Read(*table.entry);
  }
  request.send = [=](Metastore& metastore, const Call& call) {
    return metastore.committer().CommitAll(call, commits);
  };
  request.effect = [=](World& world) {
    return std::ranges::all_of(bases, [&](const auto& named) {
      const auto& [name, base] = named;
      if (!world.contains(name)) return false;
      Table& table = world.at(name);
      if (table.creator != base.creator || table.snapshots != base.snapshots) return false;
      table.snapshots.push_back(number);
      return true;
    });
  };
  return request;
}

Request Engine::RegisterNew(const std::string& name) {
  const std::string location = fmt::format("{}/registered/{}", folder_, ++number_);
  const std::string file = location + "/metadata/v1.metadata.json";
  const auto metadata = Must(iceberg::NewTable(Definition(), location, NewUuid(), clock_.Now()));
  lake_.Put(file, iceberg::SerializeTableMetadata(metadata), Lake::Care::kNotSynced);
  Request request = Registering(name, file, {.creator = number_});
  request.words = fmt::format("{}: register {}", number_, name);
  return request;
}

Request Engine::RegisterCopy(const Sight& original, const std::string& name) {
  Request request =
      Registering(name, original.entry->record.metadata_location, Read(*original.entry));
  request.words = fmt::format("{}: register {} as {} too", ++number_, original.name, name);
  return request;
}

Request Engine::Rename(const std::string& from, const std::string& to) {
  return {.words = fmt::format("{}: rename {} to {}", ++number_, from, to),
          .send =
              [=](Metastore& metastore, const Call& call) {
                return metastore.remover().Rename(call, EntryKind::kTable, NameOf(from),
                                                  NameOf(to));
              },
          .effect =
              [=](World& world) {
                const auto node = world.extract(from);
                return node && world.emplace(to, node.mapped()).second;
              }};
}

Request Engine::Drop(const std::string& name, catalog::Files files) {
  const bool purge = files == catalog::Files::kPurge;
  return {.words = fmt::format("{}: {} {}", ++number_, purge ? "purge" : "drop", name),
          .send =
              [=](Metastore& metastore, const Call& call) {
                return metastore.remover().Drop(call, EntryKind::kTable, NameOf(name), files);
              },
          .effect = [=](World& world) { return world.erase(name) == 1; }};
}

void Engine::RequireFiles(const catalog::Entry& entry) const {
  const auto require = [&](bool whole, std::string_view file) {
    if (whole) return;
    throw Violation(fmt::format("{} reaches {}, which is missing or damaged", entry.record.name,
                                file.substr(file.rfind('/') + 1)));
  };
  const auto require_metadata = [&](const std::string& file) {
    require(iceberg::ParseTableMetadata(lake_.Get(file).value_or("")).has_value(), file);
  };
  require_metadata(entry.record.metadata_location);
  for (const auto& previous : MetadataOf(entry).metadata_log) require_metadata(*previous.file);
  for (const auto& snapshot : MetadataOf(entry).snapshots) {
    for (const auto& [file, bytes] : written_.at(*snapshot->manifest_list)) {
      require(lake_.Get(file) == bytes, file);
    }
  }
}

Table Engine::Read(const catalog::Entry& entry) {
  const iceberg::TableMetadata& metadata = MetadataOf(entry);
  Table table{.creator = std::stoi(metadata.properties.at("creator"))};
  for (const auto& snapshot : metadata.snapshots) {
    table.snapshots.push_back(std::to_underlying(snapshot->id));
  }
  for (const std::string& key : std::views::keys(metadata.properties)) {
    if (key.starts_with(kMarkPrefix)) table.marks.insert(std::stoi(key.substr(kMarkPrefix.size())));
  }
  return table;
}

iceberg::TableDefinition Engine::Definition() const {
  auto definition = FromText(&iceberg::ParseTableDefinition, R"({"schema":{"type":"struct",
      "fields":[{"id":1,"name":"id","type":"long","required":true}]}})");
  definition.properties = {{"creator", std::to_string(number_)},
                           {"write.metadata.previous-versions-max", "1"},
                           {"write.metadata.delete-after-commit.enabled", "true"}};
  return definition;
}

catalog::NamedCommit Engine::AddSnapshot(const Sight& table, std::vector<std::string>& files) {
  constexpr std::string_view kCommit = R"({{
      "requirements":[{{"type":"assert-table-uuid","uuid":"{0}"}},
                      {{"type":"assert-ref-snapshot-id","ref":"main","snapshot-id":{1}}}],
      "updates":[
        {{"action":"add-snapshot","snapshot":{{"snapshot-id":{2},"sequence-number":{3},
          "timestamp-ms":{4},"manifest-list":"{5}","summary":{{"operation":"append"}}}}}},
        {{"action":"set-snapshot-ref","ref-name":"main","type":"branch","snapshot-id":{2}}}]}})";
  const iceberg::TableMetadata& base = MetadataOf(*table.entry);
  const std::string stem = fmt::format("{}/data/{}-{}", base.location, number_, table.name);
  const std::string data = stem + ".parquet";
  const std::string manifest = stem + "-manifest.avro";
  const std::string list = stem + "-list.avro";
  const std::vector<iceberg::ManifestEntry> entries = {{.file = {.path = data}}};
  auto& written = written_[list];
  written[data] = "rows";
  written[manifest] = Must(iceberg::WriteManifest(entries));
  written[list] = Must(iceberg::WriteManifestList({WithCounts({.path = manifest}, entries)}));
  for (const auto& [file, bytes] : written) {
    lake_.Put(file, bytes);
    files.push_back(file);
  }
  const auto head = CurrentSnapshotId(base);
  const std::string text =
      fmt::format(kCommit, base.uuid, head ? std::to_string(std::to_underlying(*head)) : "null",
                  number_, base.last_sequence_number + 1, ToMillis(clock_.Now()), list);
  return {NameOf(table.name), FromText(&iceberg::ParseTableCommit, text)};
}

}  // namespace tarn::simulation
