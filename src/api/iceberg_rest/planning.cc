#include "api/iceberg_rest/planning.h"

#include <algorithm>
#include <span>
#include <utility>

#include "api/door/json.h"
#include "api/iceberg_rest/pinned_scan.h"
#include "api/iceberg_rest/task_writer.h"
#include "base/json/parse.h"
#include "base/uuid.h"
#include "iceberg/by_id.h"
#include "scan/filter.h"

namespace tarn::api::rest {
namespace {

// A reply takes no more file tasks once it is this long.
constexpr std::size_t kPlanPageBytes = 4 * kMiB;
// Enough for most. Room that is never written to takes no memory.
constexpr std::size_t kRoomPerTaskBytes = kKiB;
// Each holds the filter, so a long scan has few, whose replies have plan tasks in turn.
constexpr std::size_t kMaxPlanTasks = 8;
// Each file task repeats it.
constexpr std::size_t kMaxFilterBytes = 4 * kMiB;
// Proxies refuse long paths.
constexpr std::size_t kMaxPlanIdBytes = 4 * kKiB;

Result<catalog::EntryPtr> LoadToScan(const Request& request) {
  catalog::EntryPtr entry =
      TARN_TRY(request.metastore.entries().Load(request.call, EntryKind::kTable, request.Entry()));
  TARN_TRY(request.planner.RequireRightToScan(request.call, *entry));
  return entry;
}

// Empty if it is not one of ours, or the table no longer has what it names.
std::optional<PinnedScan> ResumeScan(std::string_view token, const iceberg::TableMetadata& table) {
  Result<PinnedScan> scan = FromToken(token);
  if (!scan || scan->table_uuid != table.uuid || FindById(table.schemas, scan->schema) == nullptr ||
      (scan->snapshot && FindById(table.snapshots, *scan->snapshot) == nullptr)) {
    return std::nullopt;
  }
  return *std::move(scan);
}

http::Response NoSuchPlan(std::string_view type, std::string_view noun) {
  const std::string message =
      fmt::format("The {} is unknown or has expired: plan the scan again", noun);
  return JsonReply({{"error", {{"message", message}, {"type", type}, {"code", 404}}}}, 404);
}

Result<std::vector<scan::FileTask>> TasksOf(const Request& request, const catalog::Entry& entry,
                                            const PinnedScan& pinned) {
  if (pinned.filter.size() > kMaxFilterBytes) {
    return Fail(ErrorCode::kTooLarge, "A filter may have at most {} bytes", kMaxFilterBytes);
  }
  const boost::json::value filter = TARN_TRY(ParseJson(pinned.filter));
  scan::ScanRequest scan{.after = pinned.after, .from = pinned.from, .until = pinned.until};
  scan.filter = TARN_TRY(scan::ReadFilter(filter, GetById(TableOf(entry).schemas, pinned.schema),
                                          {.case_sensitive = pinned.case_sensitive}));
  if (!pinned.snapshot) return {};
  scan.snapshot = *pinned.snapshot;
  return request.planner.Plan(request.call, entry, scan);
}

// Shares out `rest`, the end of `whole`, in parts of at least `page` tasks.
std::vector<std::string> PlanTasksFor(std::span<const scan::FileTask> rest, std::size_t page,
                                      const PinnedScan& whole) {
  const std::size_t step = page * (1 + ((rest.size() - 1) / (page * kMaxPlanTasks)));
  std::vector<std::string> tokens;
  PinnedScan part = whole;
  for (std::size_t first = 0; first < rest.size(); first += step) {
    part.from = rest[first].position;
    part.until = first + step < rest.size() ? rest[first + step].position : whole.until;
    tokens.push_back(ToToken(part));
  }
  return tokens;
}

// `out` has the start of the reply.
Reply ReplyWithTasks(const Request& request, const catalog::Entry& entry, const PinnedScan& pinned,
                     iceberg::JsonWriter out) {
  const std::vector<scan::FileTask> tasks = TARN_TRY(TasksOf(request, entry, pinned));
  TaskWriter page(TableOf(entry), pinned);
  page.Reserve(std::min(tasks.size() * kRoomPerTaskBytes, 2 * kPlanPageBytes));
  std::size_t written = 0;
  while (written < tasks.size() && page.bytes() < kPlanPageBytes)
    TARN_TRY(page.Add(tasks[written++]));
  if (written < tasks.size()) {
    out.Member("plan-tasks", PlanTasksFor(std::span(tasks).subspan(written), written, pinned));
  }
  http::Response reply = http::JsonResponse(200, "");
  reply.body = std::move(page).Finish(std::move(out));
  return reply;
}

iceberg::JsonWriter CompletedPlan() {
  iceberg::JsonWriter out;
  out.BeginObject();
  out.Member("status", "completed");
  return out;
}

}  // namespace

Reply PlanScan(const Request& request) {
  const JsonBody body = TARN_TRY(JsonBody::Of(request.exchange));
  const catalog::EntryPtr entry = TARN_TRY(LoadToScan(request));
  const PinnedScan pinned = TARN_TRY(PinScan(body.fields(), TableOf(*entry)));
  iceberg::JsonWriter out = CompletedPlan();
  // A plan with a long filter gets an id that can only be cancelled.
  const std::string token = ToToken(pinned);
  out.Member("plan-id", token.size() <= kMaxPlanIdBytes ? token : NewUuid());
  return ReplyWithTasks(request, *entry, pinned, std::move(out));
}

Reply FetchPlan(const Request& request) {
  const catalog::EntryPtr entry = TARN_TRY(LoadToScan(request));
  const auto pinned = ResumeScan(request.exchange.params["plan-id"], TableOf(*entry));
  if (!pinned) return NoSuchPlan("NoSuchPlanIdException", "plan id");
  return ReplyWithTasks(request, *entry, *pinned, CompletedPlan());
}

Reply CancelPlan(const Request& request) {
  TARN_TRY(LoadToScan(request));
  return NoContent();  // There is nothing to stop or to free.
}

Reply FetchScanTasks(const Request& request) {
  const JsonBody body = TARN_TRY(JsonBody::Of(request.exchange));
  const catalog::EntryPtr entry = TARN_TRY(LoadToScan(request));
  const std::string token = TARN_TRY(body.fields().Required<std::string>("plan-task"));
  const auto pinned = ResumeScan(token, TableOf(*entry));
  if (!pinned) return NoSuchPlan("NoSuchPlanTaskException", "plan task");
  iceberg::JsonWriter out;
  out.BeginObject();
  return ReplyWithTasks(request, *entry, *pinned, std::move(out));
}

}  // namespace tarn::api::rest
