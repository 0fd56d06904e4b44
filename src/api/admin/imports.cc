#include <array>

#include "api/admin/admin_route.h"
#include "api/admin/routes.h"
#include "api/door/json.h"
#include "base/text.h"
#include "catalog/metadata_search.h"

namespace tarn::api::admin {
namespace {

using catalog::EntryKind;
using catalog::Importer;
using catalog::Metastore;

http::Response HeldReply(const std::vector<catalog::HeldEntry>& held) {
  boost::json::array imports;
  for (const auto& [record, name, dropped] : held) {
    imports.push_back({{"kind", KindWord(record.kind)},
                       {"name", Display(name)},
                       {"dropped", dropped},
                       {"imported", FormatTimestamp(record.imported)},
                       {"metadata-location", record.metadata_location}});
  }
  return JsonReply({{"imports", std::move(imports)}});
}

Result<catalog::ImportReport> RunImport(Importer& importer, const catalog::Call& call,
                                        JsonObject fields) {
  const auto run =
      TARN_TRY(fields.Or("dry-run", false)) ? Importer::Run::kDry : Importer::Run::kReal;
  const std::string kind = TARN_TRY(fields.Required<std::string>("kind"));
  auto space = TARN_TRY(fields.Required<catalog::NamespaceName>("namespace"));
  if (kind == "namespace") {
    Properties properties = TARN_TRY(fields.Or<Properties>("properties"));
    return importer.ImportNamespace(call, {std::move(space), std::move(properties)}, run);
  }
  if (kind != "table" && kind != "view") return Invalid("kind must be namespace, table or view");
  catalog::ForeignEntry entry{.kind = kind == "table" ? EntryKind::kTable : EntryKind::kView,
                              .name = {.space = std::move(space)}};
  entry.name.name = TARN_TRY(fields.Required<std::string>("name"));
  entry.file = TARN_TRY(fields.Required<std::string>("metadata-location"));
  return importer.ImportEntry(call, entry, run);
}

Reply ImportOne(Metastore& metastore, const Exchange& exchange) {
  constexpr auto kOutcomes =
      std::to_array<std::string_view>({"imported", "followed", "unchanged", "ahead"});
  const catalog::Call call = TARN_TRY(CallOf(metastore.backend().registry, exchange));
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const auto report = TARN_TRY(RunImport(metastore.importer(), call, body.fields()));
  return JsonReply({{"outcome", kOutcomes.at(std::to_underlying(report.outcome))},
                    {"notes", ToJson(report.notes)}});
}

Reply SearchFolder(Metastore& metastore, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(CallOf(metastore.backend().registry, exchange));
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const std::string location = TARN_TRY(body.fields().Required<std::string>("location"));
  auto findings = TARN_TRY(SearchForMetadata(metastore.backend().files, *call.catalog, location));
  boost::json::array entries;
  for (const catalog::NewestFile& entry : findings.entries) {
    entries.push_back({{"kind", KindWord(entry.kind)},
                       {"uuid", entry.uuid},
                       {"metadata-location", entry.file},
                       {"updated-ms", ToMillis(entry.updated)}});
  }
  std::vector<std::string> folders;
  for (const std::string& name : findings.folders) {
    if (IsPrintable(name)) {
      folders.push_back(name);
    } else {
      findings.problems.push_back("A location cannot hold the folder name " + name);
    }
  }
  for (std::string& problem : findings.problems) problem = Printable(problem);
  return JsonReply({{"entries", std::move(entries)},
                    {"problems", ToJson(findings.problems)},
                    {"folders", ToJson(folders)}});
}

Reply ListHeld(Metastore& metastore, const Exchange& exchange) {
  return metastore.importer()
      .Held(TARN_TRY(CallOf(metastore.backend().registry, exchange)))
      .transform(HeldReply);
}

Reply HandOver(Metastore& metastore, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(CallOf(metastore.backend().registry, exchange));
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const auto names = TARN_TRY(body.fields().Optional<std::vector<std::string>>("names"));
  if (names.has_value() == TARN_TRY(body.fields().Or("all", false))) {
    return Invalid("Give either names or all");
  }
  return metastore.importer().HandOver(call, names).transform(HeldReply);
}

}  // namespace

Routes ImportRoutes(Metastore& metastore) {
  return {AdminRoute("GET", "/catalogs/{prefix}/imports", ListHeld, metastore),
          AdminRoute("POST", "/catalogs/{prefix}/imports", ImportOne, metastore),
          AdminRoute("POST", "/catalogs/{prefix}/imports/search", SearchFolder, metastore),
          AdminRoute("POST", "/catalogs/{prefix}/imports/hand-over", HandOver, metastore)};
}

}  // namespace tarn::api::admin
