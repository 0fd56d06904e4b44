#include "api/admin/admin_route.h"
#include "api/admin/routes.h"
#include "api/door/json.h"
#include "maintenance/health.h"
#include "maintenance/rollback.h"
#include "maintenance/service.h"

namespace tarn::api::admin {
namespace {

using maintenance::Service;

Result<catalog::Call> UpkeepCall(const Service& upkeep, const Exchange& exchange) {
  return CallOf(upkeep.parts().backend().registry, exchange);
}

maintenance::PolicyPlace PlaceIn(const Exchange& exchange) {
  if (exchange.params.Find("table")) return EntryIn(exchange);
  if (exchange.params.Find("namespace")) return NamespaceIn(exchange);
  return {};
}

Result<catalog::EntryPtr> LoadTableIn(Service& upkeep, const catalog::Call& call,
                                      const Exchange& exchange) {
  return upkeep.parts().metastore.entries().Load(call, catalog::EntryKind::kTable,
                                                 EntryIn(exchange));
}

boost::json::object NumbersJson(const Properties& numbers) {
  boost::json::object json;
  for (const auto& [key, text] : numbers) json[key] = ParseInteger<std::int64_t>(text).value_or(0);
  return json;
}

Result<Properties> ReadUpkeepSettings(JsonObject fields) {
  Properties settings;
  const auto object = TARN_TRY(fields.Optional<JsonObject>("settings"));
  if (!object) return settings;
  for (const auto& [key, value] : object->raw()) {
    settings.emplace(key, std::to_string(TARN_TRY(FromJson<std::int64_t>(value, key))));
  }
  return settings;
}

boost::json::object PolicyJson(const maintenance::PolicyInForce& found) {
  return {{"state", found.policy.enabled ? "on" : "off"},
          {"source", found.source},
          {"settings", NumbersJson(found.policy.settings)}};
}

boost::json::object RunJson(const maintenance::Run& run) {
  const char* ending = run.error.empty() ? "done" : "failed";
  boost::json::object json{{"id", run.id},
                           {"task", run.task},
                           {"state", run.ended ? ending : "running"},
                           {"dry-run", run.dry_run},
                           {"started-by", run.principal.empty() ? "policy" : run.principal},
                           {"started", FormatTimestamp(run.started)},
                           {"figures", NumbersJson(run.figures)},
                           {"notes", ToJson(run.notes)}};
  if (run.ended) json["ended"] = FormatTimestamp(*run.ended);
  if (!run.error.empty()) json["error"] = run.error;
  return json;
}

Reply StartRun(Service& upkeep, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(UpkeepCall(upkeep, exchange));
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const JsonObject fields = body.fields();
  // A misspelt `dry-run` must not delete anything.
  TARN_TRY(AcceptOnly(fields, {"task", "dry-run", "settings", "no-writers"}));
  maintenance::RunRequest request;
  request.task = TARN_TRY(fields.Required<std::string>("task"));
  request.dry_run = TARN_TRY(fields.Or("dry-run", false));
  request.settings = TARN_TRY(ReadUpkeepSettings(fields));
  request.no_writers = TARN_TRY(fields.Or("no-writers", false));
  return JsonReply(RunJson(TARN_TRY(upkeep.runs().Start(call, EntryIn(exchange), request))));
}

Reply ListRuns(Service& upkeep, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(UpkeepCall(upkeep, exchange));
  boost::json::array runs;
  for (const maintenance::Run& run : TARN_TRY(upkeep.runs().History(call, EntryIn(exchange)))) {
    runs.push_back(RunJson(run));
  }
  return JsonReply({{"runs", std::move(runs)}});
}

Reply GetRun(Service& upkeep, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(UpkeepCall(upkeep, exchange));
  const std::int64_t id = TARN_TRY(ReadId(exchange, "run"));
  return JsonReply(RunJson(TARN_TRY(upkeep.runs().History(call, EntryIn(exchange), id)).front()));
}

Reply CancelRun(Service& upkeep, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(UpkeepCall(upkeep, exchange));
  const std::int64_t id = TARN_TRY(ReadId(exchange, "run"));
  return upkeep.runs().Cancel(call, EntryIn(exchange), id).transform(NoContent);
}

Reply GetHealth(Service& upkeep, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(UpkeepCall(upkeep, exchange));
  const catalog::EntryPtr table = TARN_TRY(LoadTableIn(upkeep, call, exchange));
  const maintenance::PolicyInForce found = TARN_TRY(upkeep.policies().Of(*table));
  const maintenance::Rules rules = TARN_TRY(maintenance::RulesOf(found.policy, *table));
  const maintenance::Health health = TARN_TRY(Examine(upkeep.parts(), call, *table, rules));
  boost::json::object figures;
  for (const auto& [name, value] : health.figures) figures[name] = value;
  boost::json::array advice;
  for (const auto& [task, reason] : health.advice) {
    advice.push_back({{"task", task}, {"reason", reason}});
  }
  boost::json::array sizes;
  for (const auto& [bytes, files] : health.file_sizes) {
    sizes.push_back({{"from-bytes", bytes}, {"files", files}});
  }
  return JsonReply({{"figures", std::move(figures)},
                    {"file-sizes", std::move(sizes)},
                    {"advice", std::move(advice)},
                    {"policy", PolicyJson(found)}});
}

Reply GetUpkeepPolicy(Service& upkeep, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(UpkeepCall(upkeep, exchange));
  if (!exchange.params.Find("table")) {
    return JsonReply(PolicyJson(TARN_TRY(upkeep.policies().At(call, PlaceIn(exchange)))));
  }
  const catalog::EntryPtr table = TARN_TRY(LoadTableIn(upkeep, call, exchange));
  return JsonReply(PolicyJson(TARN_TRY(upkeep.policies().Of(*table))));
}

Reply SetUpkeepPolicy(Service& upkeep, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(UpkeepCall(upkeep, exchange));
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  TARN_TRY(AcceptOnly(body.fields(), {"state", "settings"}));
  const std::string state = TARN_TRY(body.fields().Required<std::string>("state"));
  Properties settings = TARN_TRY(ReadUpkeepSettings(body.fields()));
  std::optional<maintenance::Policy> policy;
  if (state == "on" || state == "off") {
    policy.emplace(state == "on", std::move(settings));
  } else if (state != "inherit" || !settings.empty()) {
    return Invalid("state must be on, off, or inherit without settings");
  }
  return upkeep.policies().Set(call, PlaceIn(exchange), policy).transform(NoContent);
}

Reply RollBackTable(Service& upkeep, const Exchange& exchange) {
  const catalog::Call call = TARN_TRY(UpkeepCall(upkeep, exchange));
  const JsonBody body = TARN_TRY(JsonBody::Of(exchange));
  const auto id = TARN_TRY(body.fields().Optional<std::int64_t>("snapshot-id"));
  const auto time = TARN_TRY(body.fields().Optional<std::int64_t>("timestamp-ms"));
  if (id.has_value() == time.has_value()) return Invalid("Give either snapshot-id or timestamp-ms");
  std::variant<iceberg::SnapshotId, Timestamp> target = iceberg::SnapshotId{id.value_or(0)};
  if (time) target = FromMillis(*time);
  const maintenance::Rollback done =
      TARN_TRY(maintenance::RollBack(upkeep.parts().metastore, call, EntryIn(exchange), target));
  boost::json::object reply{{"snapshot-id", std::to_underlying(done.to)}};
  if (done.from) reply["previous-snapshot-id"] = std::to_underlying(*done.from);
  return JsonReply(reply);
}

}  // namespace

Routes UpkeepRoutes(Service& upkeep) {
  const std::string space = "/catalogs/{prefix}/namespaces/{namespace}";
  const std::string table = space + "/tables/{table}";
  const std::string runs = table + "/upkeep/runs";
  Routes routes = {
      AdminRoute("GET", table + "/health", GetHealth, upkeep, access::kTablesGet),
      AdminRoute("POST", table + "/rollback", RollBackTable, upkeep, access::kTablesGet),
      AdminRoute("POST", runs, StartRun, upkeep, access::kTablesGet),
      AdminRoute("GET", runs, ListRuns, upkeep, access::kTablesGet),
      AdminRoute("GET", runs + "/{run}", GetRun, upkeep, access::kTablesGet),
      AdminRoute("DELETE", runs + "/{run}", CancelRun, upkeep, access::kTablesUpdateData)};
  for (const std::string& place : {std::string("/projects/{project}"), space, table}) {
    const std::string path = place + "/upkeep/policy";
    routes.push_back(AdminRoute("GET", path, GetUpkeepPolicy, upkeep, access::kTablesGet));
    routes.push_back(AdminRoute("PUT", path, SetUpkeepPolicy, upkeep, access::kTablesUpdate));
  }
  return routes;
}

}  // namespace tarn::api::admin
