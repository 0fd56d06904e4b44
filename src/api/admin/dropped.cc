#include "api/admin/admin_route.h"
#include "api/admin/routes.h"
#include "api/door/json.h"

namespace tarn::api::admin {
namespace {

Reply ListDroppedEntries(catalog::Metastore& metastore, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(CallOf(metastore.backend().registry, exchange));
  const auto from = TARN_TRY(ReadCount(exchange.request, "from"));
  const catalog::Dropped::Page page = TARN_TRY(metastore.dropped().List(call, from));
  boost::json::array dropped;
  for (const store::DroppedRecord& each : page.records) {
    dropped.push_back({{"id", std::to_underlying(each.entry.id)},
                       {"kind", KindWord(each.entry.kind)},
                       {"namespace", ToJson(each.space)},
                       {"name", each.entry.name},
                       {"metadata-location", each.entry.metadata_location},
                       {"purge", each.purge},
                       {"dropped-by", each.principal},
                       {"dropped", FormatTimestamp(each.dropped)},
                       {"expires", FormatTimestamp(each.expires)}});
  }
  boost::json::object reply{{"dropped", std::move(dropped)}};
  if (page.next) reply["next"] = *page.next;
  return JsonReply(reply);
}

Reply RestoreDropped(catalog::Metastore& metastore, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(CallOf(metastore.backend().registry, exchange));
  const store::EntryId id{TARN_TRY(ReadId(exchange, "dropped"))};
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  std::optional<catalog::EntryName> as;
  if (!body.fields().raw().empty()) {
    as.emplace().space = TARN_TRY(body.fields().Required<catalog::NamespaceName>("namespace"));
    as->name = TARN_TRY(body.fields().Required<std::string>("name"));
  }
  const catalog::EntryName name = TARN_TRY(metastore.dropped().Restore(call, id, as));
  return JsonReply({{"namespace", ToJson(name.space)}, {"name", name.name}});
}

Reply ForgetDroppedEntry(catalog::Metastore& metastore, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(CallOf(metastore.backend().registry, exchange));
  const store::EntryId id{TARN_TRY(ReadId(exchange, "dropped"))};
  return metastore.dropped().Forget(call, id).transform(NoContent);
}

}  // namespace

Routes DroppedRoutes(catalog::Metastore& metastore) {
  const std::string all = "/catalogs/{prefix}/dropped";
  return {AdminRoute("GET", all, ListDroppedEntries, metastore, Audience::kSignedIn),
          AdminRoute("POST", all + "/{dropped}/restore", RestoreDropped, metastore,
                     access::kTablesDelete),
          AdminRoute("DELETE", all + "/{dropped}", ForgetDroppedEntry, metastore,
                     access::kTablesDelete)};
}

}  // namespace tarn::api::admin
