#include "cli/commands/spark_compaction.h"

#include <thread>

#include <fmt/ranges.h>

#include "base/text.h"
#include "base/uuid.h"
#include "cli/client/admin_paths.h"

namespace tarn::cli {
namespace {

// A region is only a part of a name.
constexpr std::string_view kBatchRegion = "us-central1";

// Spark's shell gives these meanings even inside quotes, or they would end the quotes.
constexpr std::string_view kUnquotable = "'\"`\\;$";

}  // namespace

Status CompactWithSpark(const PolicyTarget& table, AdminClient& client, Terminal& terminal) {
  if (table.name.find_first_of(kUnquotable) != std::string::npos || !IsPrintable(table.name)) {
    return Invalid("Spark's procedures cannot be given a name with any of {}", kUnquotable);
  }
  TARN_TRY(client.Call("GET", TargetPath(table, client) + "/upkeep/policy"));  // It exists.
  const std::string name = fmt::format("'`tarn`.`{}`'", fmt::join(Split(table.name, '.'), "`.`"));
  const boost::json::array queries{
      fmt::format(
          "CALL tarn.system.rewrite_data_files(table => {}, options => map("
          "'min-input-files', '2', 'delete-file-threshold', '1', "
          "'partial-progress.enabled', 'true', 'partial-progress.max-failed-commits', '0'))",
          name),
      fmt::format("CALL tarn.system.rewrite_manifests(table => {})", name)};
  boost::json::object batch;
  batch["sparkSqlBatch"].emplace_object()["queryList"].emplace_object()["queries"] = queries;
  batch["runtimeConfig"]
      .emplace_object()["properties"]
      .emplace_object()["spark.sql.catalog.tarn.warehouse"] =
      PrefixOf({table.project, table.catalog}, client);

  const std::string id = "compact-" + NewUuid();
  const std::string batches =
      fmt::format("{}/locations/{}/batches", ProjectPath(table.project, client), kBatchRegion);
  TARN_TRY(client.Call("POST", fmt::format("{}?batchId={}", batches, id), batch));
  terminal.Show({fmt::format("For its output: tarn job output --follow {}\n", id)});
  for (std::string shown;; std::this_thread::sleep_for(std::chrono::milliseconds(500))) {
    const auto reply = TARN_TRY(client.Call("GET", fmt::format("{}/{}", batches, id)));
    const auto state = TARN_TRY(Field<std::string>(reply, "state"));
    if (state != shown) terminal.Show({fmt::format("Batch {}: {}\n", id, shown = state)});
    if (state == "SUCCEEDED") return {};
    if (state == "FAILED" || state == "CANCELLED") {
      return Invalid("{}", Printable(Field<std::string>(reply, "stateMessage").value_or(state)));
    }
  }
}

}  // namespace tarn::cli
