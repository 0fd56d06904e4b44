#include "cli/commands/check_command.h"

#include "base/text.h"
#include "cli/client/admin_paths.h"
#include "cli/client/table.h"
#include "cli/commands/machine_checks.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

namespace json = boost::json;

// Prints each finding as it comes; for scripts, all of them at the end.
class CheckReport {
 public:
  explicit CheckReport(Terminal& terminal) : terminal_(terminal) {}

  void Add(std::string_view subject, std::string_view problem) {
    json::object finding{{"subject", Printable(subject)}};
    if (!problem.empty()) {
      finding["problem"] = Printable(problem);
      ++problems_;
    }
    findings_.push_back(std::move(finding));
    if (terminal_.json()) return;
    terminal_.Print(problem.empty()
                        ? fmt::format("ok   {}\n", Printable(subject))
                        : fmt::format("FIX  {}: {}\n", Printable(subject), Printable(problem)));
  }

  void Add(const operations::Finding& finding) {
    Add(finding.subject, finding.outcome ? "" : finding.outcome.error().message);
  }

  Status AddAllOf(const json::value& reply) {
    for (const json::value& finding : TARN_TRY(Field<JsonArray>(reply, "findings"))) {
      Add(CellAt(finding, "/subject"), CellAt(finding, "/problem"));
    }
    return {};
  }

  int problems() const { return problems_; }

  Status Finish() {
    terminal_.Show({problems_ == 0 ? "Nothing needs fixing\n" : "",
                    json::object{{"findings", findings_}, {"problems", problems_}}});
    return problems_ == 0 ? Status() : Invalid("Things to fix: {}", problems_);
  }

 private:
  Terminal& terminal_;
  json::array findings_;
  int problems_ = 0;
};

Status CheckCatalog(const std::string& prefix, AdminClient& client, Terminal& terminal,
                    CheckReport& report) {
  const int earlier_problems = report.problems();
  std::int64_t checked = 0;
  for (std::string from = "0"; !from.empty();) {
    if (checked > 0) terminal.Progress(fmt::format("{}: {} so far", prefix, checked));
    const json::value page = TARN_TRY(client.Call(
        "GET", fmt::format("/admin/v1/catalogs/{}/check?from={}", http::Escape(prefix), from)));
    TARN_TRY(report.AddAllOf(page));
    checked += TARN_TRY(Field<std::int64_t>(page, "checked"));
    from = CellAt(page, "/next");
  }
  if (report.problems() == earlier_problems) {
    report.Add(fmt::format("{} tables and views of catalog {}", checked, prefix), "");
  }
  return {};
}

Status CheckRunningServer(AdminClient& client, Terminal& terminal, CheckReport& report) {
  client.set_patience(std::chrono::hours(1));
  TARN_TRY(report.AddAllOf(TARN_TRY(client.Call("GET", "/admin/v1/check"))));
  const std::string queries =
      "/bigquery/v2/projects/" + http::Escape(client.Project(std::nullopt)) + "/queries";
  const auto query =
      client.Call("POST", queries, json::object{{"query", "SELECT 1"}, {"dryRun", true}});
  report.Add("SQL", query ? "" : query.error().message);
  for (const json::value& project :
       TARN_TRY(client.List("/admin/v1/projects", "projects", kOwnPaging))) {
    const std::string path = "/admin" + ProjectPath(CellAt(project, "/id"), client) + "/catalogs";
    for (const json::value& catalog : TARN_TRY(client.List(path, "catalogs", kOwnPaging))) {
      TARN_TRY(CheckCatalog(CellAt(catalog, "/prefix"), client, terminal, report));
    }
  }
  return {};
}

}  // namespace

Status RunCheck(const GivenSettings& flags, const ServerChoice& choice, Terminal& terminal) {
  CheckReport report(terminal);
  ServerChoice server = choice;
  if (!choice.remote) {
    const Result<ServeConfig> config = LoadServeConfig(flags);
    report.Add("settings", config ? "" : config.error().message);
    if (!config) return report.Finish();
    server.data_dir = config->data_dir;
    for (const operations::Finding& finding : CheckFiles(*config)) report.Add(finding);
    if (!FindServer(config->data_dir)) {
      for (const operations::Finding& finding : CheckStart(*config)) report.Add(finding);
      terminal.Remark("No server runs, so tables and further catalogs are not checked\n");
      return report.Finish();
    }
  }
  AdminClient client = TARN_TRY(AdminClient::Open(server));
  TARN_TRY(CheckRunningServer(client, terminal, report));
  return report.Finish();
}

}  // namespace tarn::cli
