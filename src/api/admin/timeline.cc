#include "iceberg/timeline.h"

#include <ranges>

#include <boost/json/serialize.hpp>
#include <fmt/ranges.h>

#include "api/admin/admin_route.h"
#include "api/admin/routes.h"
#include "catalog/metadata_files.h"

namespace tarn::api::admin {
namespace {

constexpr std::size_t kSampledSnapshots = 120;
constexpr std::int64_t kUsualSnapshotsPerPage = 100;
constexpr std::int64_t kMaxSnapshotsPerPage = 1000;

Result<catalog::EntryPtr> LoadNamedTable(catalog::Metastore& metastore, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(CallOf(metastore.backend().registry, exchange));
  return metastore.entries().Load(call, catalog::EntryKind::kTable, EntryIn(exchange));
}

std::string SnapshotsJson(const std::vector<const iceberg::Snapshot*>& snapshots) {
  return fmt::format(
      "[{}]", fmt::join(snapshots | std::views::transform(&iceberg::Snapshot::serialized), ","));
}

Reply GetOutline(catalog::Metastore& metastore, const Exchange& exchange) {
  const catalog::EntryPtr entry = TARN_TRY(LoadNamedTable(metastore, exchange));
  const auto& table = TableOf(*entry);
  iceberg::TableMetadata brief = WithOnlyReferencedSnapshots(table);
  brief.snapshot_log.clear();
  brief.metadata_log.clear();
  boost::json::object uses;
  for (const auto& [id, time] : FirstUsesOfSchemas(table))
    uses[fmt::to_string(id)] = ToMillis(time);
  return http::JsonResponse(
      200, fmt::format(R"({{"metadata-location":{},"metadata":{},"snapshot-count":{},)"
                       R"("schemas-first-used-ms":{},"sample":{}}})",
                       boost::json::serialize(std::string_view(entry->record.metadata_location)),
                       *catalog::SerializeMetadata(std::move(brief)), table.snapshots.size(),
                       boost::json::serialize(uses),
                       SnapshotsJson(SampleOfMain(table, kSampledSnapshots))));
}

Reply ListSnapshots(catalog::Metastore& metastore, const Exchange& exchange) {
  const catalog::EntryPtr entry = TARN_TRY(LoadNamedTable(metastore, exchange));
  const auto& table = TableOf(*entry);
  std::optional<iceberg::SnapshotId> before;
  if (const auto text = exchange.request.Query("before")) {
    const auto id = ParseInteger<std::int64_t>(*text);
    if (!id) return Invalid("before must be a snapshot's id");
    before = iceberg::SnapshotId{*id};
  }
  const std::int64_t limit = std::clamp<std::int64_t>(
      TARN_TRY(ReadCount(exchange.request, "limit")).value_or(kUsualSnapshotsPerPage), 1,
      kMaxSnapshotsPerPage);
  const auto page = TARN_TRY(SnapshotsBefore(table, before, static_cast<std::size_t>(limit)));
  const bool more = !page.empty() && page.back() != table.snapshots.front().get();
  return http::JsonResponse(
      200, fmt::format(R"({{"snapshots":{},"more":{}}})", SnapshotsJson(page), more));
}

}  // namespace

Routes TimelineRoutes(catalog::Metastore& metastore) {
  const std::string table = "/catalogs/{prefix}/namespaces/{namespace}/tables/{table}";
  return {AdminRoute("GET", table + "/outline", GetOutline, metastore, access::kTablesGet),
          AdminRoute("GET", table + "/snapshots", ListSnapshots, metastore, access::kTablesGet)};
}

}  // namespace tarn::api::admin
