#include "cli/sql/query.h"

#include <algorithm>
#include <csignal>
#include <thread>

#include "base/on_exit.h"
#include "base/text.h"
#include "cli/client/table.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

namespace json = boost::json;

constexpr int kWaitMillis = 250;
constexpr int kRowsPerPage = 10'000;
constexpr std::size_t kMaxPointedLineBytes = 400;

volatile std::sig_atomic_t interruption = 0;

// A second one ends the process.
void NoteSignal(int /*number*/) {
  interruption = 1;
  std::signal(SIGINT, SIG_DFL);
}

std::string BigQueryPath(const QueryPlace& place, const AdminClient& client) {
  return "/bigquery/v2/projects/" + http::Escape(client.Project(place.project));
}

}  // namespace

Status RunQuery(const std::string& sql, const QueryPlace& place, AdminClient& client,
                Terminal& terminal, const PageReader& read) {
  interruption = 0;
  const auto earlier = std::signal(SIGINT, NoteSignal);
  const OnExit restore([&] { std::signal(SIGINT, earlier); });
  const auto start = std::chrono::steady_clock::now();

  const std::string project = BigQueryPath(place, client);
  json::object request{{"query", sql}, {"timeoutMs", kWaitMillis}, {"maxResults", kRowsPerPage}};
  request["formatOptions"].emplace_object()["timestampOutputFormat"] = "ISO8601_STRING";
  if (place.dataset) request["defaultDataset"].emplace_object()["datasetId"] = *place.dataset;
  json::value page = TARN_TRY(client.Call("POST", project + "/queries", request));
  const std::string job = http::Escape(CellAt(page, "/jobReference/jobId"));
  while (true) {
    const std::string token = CellAt(page, "/pageToken");
    if (CellAt(page, "/jobComplete") == "true") {
      TARN_TRY(read(page));
      if (token.empty()) return {};
    } else {
      const auto waited = std::chrono::steady_clock::now() - start;
      if (terminal.streams().error_is_terminal) {
        terminal.Progress(fmt::format("Running for {} s", waited / std::chrono::seconds(1)));
      }
      // A busy server answers at once.
      std::this_thread::sleep_for(std::chrono::milliseconds(kWaitMillis) / 10);
    }
    if (interruption != 0) {
      terminal.NoteInterruption();
      TARN_TRY(client.Call("POST", fmt::format("{}/jobs/{}/cancel", project, job), json::object()));
      return Invalid("Interrupted. What job {} had already committed stays", job);
    }
    page = TARN_TRY(client.Call(
        "GET", fmt::format("{}/queries/{}?timeoutMs={}&maxResults={}&pageToken={}"
                           "&formatOptions.timestampOutputFormat=ISO8601_STRING",
                           project, job, kWaitMillis, kRowsPerPage, http::Escape(token))));
  }
}

bool IsUnfinished(const std::string& sql, const QueryPlace& place, AdminClient& client) {
  const auto tried = client.Call("POST", BigQueryPath(place, client) + "/queries",
                                 json::object{{"query", sql}, {"dryRun", true}});
  if (tried || !tried.error().message.starts_with("Syntax error")) return false;
  return tried.error().message.contains("end of script") ||
         tried.error().message.contains("Unclosed");
}

std::string PointAtError(std::string_view sql, const std::string& message) {
  if (!message.ends_with(']')) return "";
  const std::size_t open = message.rfind('[') + 1;
  const auto numbers =
      Split(std::string_view(message).substr(open, message.size() - open - 1), ':');
  const std::size_t row = ParseInteger<std::size_t>(numbers.front()).value_or(0);
  const std::size_t column = ParseInteger<std::size_t>(numbers.back()).value_or(0);
  const std::vector<std::string_view> lines = Split(sql, '\n');
  if (numbers.size() != 2 || row == 0 || row > lines.size() || column == 0) return "";
  std::string line(lines[row - 1]);
  if (line.size() > kMaxPointedLineBytes || column > line.size() + 1) return "";
  std::ranges::replace_if(line, [](char c) { return c == '\t' || c == '\r'; }, ' ');
  return fmt::format("  {}\n  {:>{}}\n", Printable(line), '^', column);
}

}  // namespace tarn::cli
