#include "cli/commands/upkeep_commands.h"

#include <algorithm>
#include <thread>

#include <boost/json/value_from.hpp>

#include "base/text.h"
#include "cli/client/admin_paths.h"
#include "cli/client/table.h"
#include "cli/commands/spark_compaction.h"

namespace tarn::cli {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kShortestPause{5};
constexpr milliseconds kLongestPause{500};

// What a run has done so far, or would do.
Result<std::string> RunSummary(const boost::json::value& run) {
  const auto task = TARN_TRY(Field<std::string>(run, "task"));
  const bool dry = TARN_TRY(Field<bool>(run, "dry-run"));
  const auto figures = TARN_TRY(Field<JsonObject>(run, "figures"));
  const auto count = [&](std::string_view planned, std::string_view done) {
    const std::int64_t all = figures.Or<std::int64_t>(planned).value_or(0);
    const std::int64_t some = figures.Or<std::int64_t>(done).value_or(0);
    if (dry) return std::to_string(all);
    return some < all ? fmt::format("{} of {}", some, all) : std::to_string(some);
  };
  const std::string_view tense = dry ? "would be " : "";
  if (task == "compact") {
    return fmt::format(
        "{} files {}rewritten as {}, {} delete files removed, {} manifests merged",
        count("planned-files", "rewritten-files"), tense,
        figures.Or<std::int64_t>(dry ? "planned-new-files" : "new-files").value_or(0),
        count("planned-delete-files", "removed-delete-files"),
        count("planned-manifests", "merged-manifests"));
  }
  const std::string deleted = count("planned-files", "deleted-files");
  if (task == "expire") {
    return fmt::format("{} snapshots and {} refs {}expired, {} files deleted",
                       count("planned-snapshots", "expired-snapshots"),
                       count("planned-refs", "expired-refs"), tense, deleted);
  }
  return fmt::format("{} files {}deleted, of {} listed", deleted, tense,
                     count("listed-files", "listed-files"));
}

Result<std::string> RunNotes(const boost::json::value& run) {
  std::string text;
  for (const std::string& note : TARN_TRY(Field<std::vector<std::string>>(run, "notes"))) {
    text += Printable(note) + "\n";
  }
  const auto figures = TARN_TRY(Field<JsonObject>(run, "figures"));
  if (const auto more = TARN_TRY(figures.Or<std::int64_t>("omitted-notes"))) {
    text += fmt::format("And {} more\n", more);
  }
  if (const auto others = TARN_TRY(figures.Or<std::int64_t>("others-files"))) {
    text += fmt::format("{} files stay, since other tables own or use them\n", others);
  }
  return text;
}

Result<Row> RunRow(const boost::json::value& run) {
  Row row = CellsAt(run, {"/id", "/started", "/task", "/started-by", "/state"});
  std::string outcome =
      TARN_TRY(row.back() == "failed" ? Field<std::string>(run, "error") : RunSummary(run));
  row.push_back(std::move(outcome));
  return row;
}

Result<std::string> FigureLines(const boost::json::value& parent, std::string_view key) {
  std::string text;
  for (const auto& [name, value] : TARN_TRY(Field<JsonObject>(parent, key)).raw()) {
    text +=
        fmt::format("  {:<20}{}\n", Printable(name), TARN_TRY(FromJson<std::int64_t>(value, name)));
  }
  return text;
}

Result<std::string> PolicyText(const boost::json::value& policy) {
  const auto state = TARN_TRY(Field<std::string>(policy, "state"));
  const auto source = TARN_TRY(Field<std::string>(policy, "source"));
  const std::string settings = TARN_TRY(FigureLines(policy, "settings"));
  if (source == "default") return "Upkeep is off; `tarn upkeep on` turns it on\n";
  return fmt::format("Upkeep is {}, by the {}\n{}", state,
                     source == "table-property" ? "table's property" : source + "'s policy",
                     settings);
}

std::string RunsPath(const PolicyTarget& table, const AdminClient& client) {
  return TargetPath(table, client) + "/upkeep/runs";
}

}  // namespace

Status Execute(const RunUpkeep& command, AdminClient& client, Terminal& terminal) {
  if (command.spark) return CompactWithSpark(command.table, client, terminal);
  const std::string runs = RunsPath(command.table, client);
  boost::json::value run =
      TARN_TRY(client.Call("POST", runs,
                           {{"task", command.task},
                            {"dry-run", command.dry_run},
                            {"no-writers", command.no_writers},
                            {"settings", boost::json::value_from(command.settings)}}));
  const std::string path = fmt::format("{}/{}", runs, TARN_TRY(Field<std::int64_t>(run, "id")));
  for (milliseconds waited{0}; TARN_TRY(Field<std::string>(run, "state")) == "running";) {
    const std::string summary = TARN_TRY(RunSummary(run));
    if (waited >= kLongestPause) terminal.Progress("So far: " + summary);
    const milliseconds pause = std::clamp(waited / 20, kShortestPause, kLongestPause);
    std::this_thread::sleep_for(pause);
    waited += pause;
    run = TARN_TRY(client.Call("GET", path));
  }
  const std::string notes = TARN_TRY(RunNotes(run));
  const std::string summary = TARN_TRY(RunSummary(run));
  terminal.Show({fmt::format("{}{}: {}\n", notes, Printable(command.table.name), summary), run});
  const Result<std::string> error = Field<std::string>(run, "error");
  return error ? Invalid("{}", Printable(*error)) : Status();
}

Result<Answer> Execute(const ShowHealth& command, AdminClient& client) {
  const auto health = TARN_TRY(client.Call("GET", TargetPath(command.table, client) + "/health"));
  const std::string name = Printable(command.table.name);
  std::string text = name + "\n" + TARN_TRY(FigureLines(health, "figures"));
  const auto advice = TARN_TRY(Field<JsonArray>(health, "advice"));
  if (advice.empty()) text += "Nothing needs doing\n";
  for (const boost::json::value& each : advice) {
    const auto task = TARN_TRY(Field<std::string>(each, "task"));
    const auto reason = TARN_TRY(Field<std::string>(each, "reason"));
    text += fmt::format("`tarn table {} {}` would help: {}\n", Printable(task), name,
                        Printable(reason));
  }
  text += TARN_TRY(PolicyText(TARN_TRY(Field<JsonObject>(health, "policy")).raw()));
  return Answer{text, health};
}

Result<Answer> Execute(const ListUpkeepRuns& command, AdminClient& client) {
  const auto reply = TARN_TRY(client.Call("GET", RunsPath(command.table, client)));
  const std::vector<Row> rows =
      TARN_TRY(ReadEach(TARN_TRY(Field<JsonArray>(reply, "runs")), RunRow));
  return Answer{FormatTable({"ID", "STARTED", "TASK", "BY", "STATE", "OUTCOME"}, rows), reply};
}

Result<Answer> Execute(const CancelUpkeep& command, AdminClient& client) {
  const std::string runs = RunsPath(command.table, client);
  const auto reply = TARN_TRY(client.Call("GET", runs));
  std::string text;
  boost::json::array stopping;
  for (const boost::json::value& run : TARN_TRY(Field<JsonArray>(reply, "runs"))) {
    if (TARN_TRY(Field<std::string>(run, "state")) != "running") continue;
    const auto id = TARN_TRY(Field<std::int64_t>(run, "id"));
    TARN_TRY(client.Call("DELETE", fmt::format("{}/{}", runs, id)));
    text += fmt::format("Run {} is stopping\n", id);
    stopping.push_back(id);
  }
  return Answer{text.empty() ? "No run is under way\n" : text,
                boost::json::object{{"stopping", stopping}}};
}

Result<Answer> Execute(const RollBackTable& command, AdminClient& client) {
  boost::json::object body;
  if (command.snapshot) body["snapshot-id"] = *command.snapshot;
  if (command.time) body["timestamp-ms"] = ToMillis(*command.time);
  const auto reply =
      TARN_TRY(client.Call("POST", TargetPath(command.table, client) + "/rollback", body));
  const auto id = TARN_TRY(Field<std::int64_t>(reply, "snapshot-id"));
  const Result<std::int64_t> previous = Field<std::int64_t>(reply, "previous-snapshot-id");
  return Answer{
      fmt::format("{} is at snapshot {}{}\n", Printable(command.table.name), id,
                  previous && *previous != id ? fmt::format("; it was at {}", *previous) : ""),
      reply};
}

Result<Answer> Execute(const SetUpkeepPolicy& command, AdminClient& client) {
  TARN_TRY(client.Call(
      "PUT", TargetPath(command.target, client) + "/upkeep/policy",
      {{"state", command.state}, {"settings", boost::json::value_from(command.settings)}}));
  return Execute(ShowUpkeepPolicy{.target = command.target}, client);
}

Result<Answer> Execute(const ShowUpkeepPolicy& command, AdminClient& client) {
  const auto policy =
      TARN_TRY(client.Call("GET", TargetPath(command.target, client) + "/upkeep/policy"));
  const std::string text = TARN_TRY(PolicyText(policy));
  return Answer{fmt::format("{}: {}", DescribeTarget(command.target, client), text), policy};
}

}  // namespace tarn::cli
