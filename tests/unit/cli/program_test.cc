#include "cli/program.h"

#include <csignal>
#include <deque>
#include <future>
#include <mutex>

#include <gmock/gmock.h>

#include "cli/scoped_variable.h"
#include "support/files.h"

namespace tarn::cli {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kCatalog =
    R"({"project":"p","name":"raw","prefix":"p.raw","warehouse":"file:///w",)"
    R"("allowed-locations":["file:///a","file:///b"],"case-insensitive":false})";

struct Outcome {
  int exit_code;
  std::string out;
  std::string err;
};

Outcome Tarn(const std::vector<std::string>& arguments) {
  Outcome outcome{};
  outcome.exit_code =
      RunProgram(arguments, {.streams = {.print = [&](auto text) { outcome.out += text; },
                                         .print_error = [&](auto text) { outcome.err += text; }}});
  return outcome;
}

TEST(Usage, HelpAndVersion) {
  EXPECT_THAT(Tarn({"--version"}).out, testing::MatchesRegex("tarn [0-9.]+\n"));
  const Outcome help = Tarn({"serve", "--help"});
  EXPECT_EQ(help.exit_code, 0);
  EXPECT_THAT(help.out, HasSubstr("--allow-location URI"));
}

TEST(Usage, MistakesExitWithTwo) {
  for (const auto& [arguments, message] :
       std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{}, "A command is required"},
           {{"sevre"}, "Unexpected argument: sevre"},
           {{"project"}, "subcommand is required"},
           {{"catalog", "create"}, "name is required"},
           {{"token", "--as", ""}, "--as: The value is empty"},
           {{"token", "--lifetime", "1d"}, "--lifetime: A token lasts"},
           {{"grant", "viewer"}, "member is required"},
           {{"grant", "viewer", "a@b", "--catalog", "raw"}, "A catalog has no policy"},
           {{"grant", "viewer", "a@b", "--namespace", ""}, "The value is empty"},
           {{"policy", "--table", "orders"}, "such as A.B.TABLE"},
           {{"policy", "--namespace", "a..b"}, "such as A.B"},
           {{"policy", "--table", "a.b", "--view", "a.b"}, "excludes"},
           {{"serve", "--listen"}, "--listen"},
           {{"serve", "--listen", "8181"}, "--listen: '8181' is not HOST:PORT"},
       }) {
    const Outcome outcome = Tarn(arguments);
    EXPECT_EQ(outcome.exit_code, kExitUsage) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(outcome.out, "");
  }
}

// What the admin API is to answer next, and what it was last asked.
struct Script {
  std::mutex mutex;
  std::deque<http::Response> replies;  // The last one is repeated.
  std::string asked;
};

class ScriptedService final : public http::Service {
 public:
  ScriptedService(Script& script, const std::string& secret)
      : script_(script), authorization_("Bearer " + secret) {}

  std::optional<http::Response> Screen(const http::Request& head) override {
    if (head.Header("Authorization") == authorization_) return std::nullopt;
    return http::Response{.status = 401};
  }

  http::Response Serve(const http::Request& request) override {
    const std::scoped_lock lock(script_.mutex);
    script_.asked = fmt::format("{} {} {}", request.method, request.path, request.body);
    http::Response reply = script_.replies.front();
    if (script_.replies.size() > 1) script_.replies.pop_front();
    return reply;
  }

  http::Response Refuse(const http::Request& /*head*/, int status,
                        std::string_view /*message*/) override {
    return {.status = status};
  }

 private:
  Script& script_;
  std::string authorization_;
};

// Runs `tarn serve` on a thread, and the other commands against it.
class Program : public testing::Test {
 protected:
  void SetUp() override {
    server_ = std::thread([this] {
      const auto open = [this](const ServeConfig&, const ServerInfo& server,
                               const Certificates& /*certificates*/) {
        secret_ = server.secret;
        return std::make_unique<ScriptedService>(script_, server.secret);
      };
      const auto print = [this](std::string_view text) { printed_.set_value(std::string(text)); };
      exit_code_ =
          RunProgram({"serve", "--data", data_, "--listen=127.0.0.1:0", "--project=home"},
                     {.open_service = open, .streams = {.print = print, .print_error = print}});
    });
    welcome_ = printed_.get_future().get();
  }

  void TearDown() override {
    if (server_.joinable()) Stop(SIGINT);
  }

  void Stop(int signal) {
    pthread_kill(server_.native_handle(), signal);
    server_.join();
    EXPECT_EQ(exit_code_, 0);
  }

  void WillAnswer(int status, std::string_view body = "") {
    const std::scoped_lock lock(script_.mutex);
    script_.replies = {http::JsonResponse(status, std::string(body))};
  }

  void ThenAnswer(int status, std::string_view body) {
    const std::scoped_lock lock(script_.mutex);
    script_.replies.push_back(http::JsonResponse(status, std::string(body)));
  }

  std::string Asked() {
    const std::scoped_lock lock(script_.mutex);
    return script_.asked;
  }

  Outcome Admin(std::vector<std::string> arguments) const {
    arguments.push_back("--data=" + data_);
    return Tarn(arguments);
  }

  TempDir temp_;
  const std::string data_ = temp_.path() / "it's data";
  std::string secret_;
  std::string welcome_;

 private:
  Script script_;
  std::promise<std::string> printed_;
  int exit_code_ = -1;
  std::thread server_;
};

TEST_F(Program, ServeSaysHowToConnectAndKeepsItsSecret) {
  EXPECT_THAT(welcome_, testing::ContainsRegex("http://127.0.0.1:[1-9][0-9]*/iceberg"));
  EXPECT_THAT(welcome_, HasSubstr(" token --data '" + temp_.path().string() + "/it'\\''s data'"));
  EXPECT_THAT(welcome_, Not(HasSubstr(secret_)));
}

TEST_F(Program, AfterSigtermNoServerIsFound) {
  Stop(SIGTERM);
  EXPECT_FALSE(fs::exists(data_ + "/private/server.json"));
  const Outcome outcome = Admin({"token"});
  EXPECT_EQ(outcome.exit_code, kExitFailure);
  EXPECT_THAT(outcome.err, HasSubstr("No server is running"));
}

TEST_F(Program, TokenPrintsOnlyTheToken) {
  WillAnswer(200, R"({"token":"a.b.c"})");
  EXPECT_EQ(Tarn({"--data", data_, "token"}).out, "a.b.c\n");
  EXPECT_EQ(Asked(), "POST /admin/v1/tokens {}");
  const ScopedVariable data("TARN_DATA", data_);
  EXPECT_EQ(Tarn({"token", "--as", "a@b"}).out, "a.b.c\n");
  EXPECT_EQ(Asked(), R"(POST /admin/v1/tokens {"subject":"a@b"})");
}

TEST_F(Program, Projects) {
  WillAnswer(200, kCatalog);
  EXPECT_EQ(Admin({"project", "create", "p", "--case-insensitive"}).exit_code, 0);
  EXPECT_EQ(Asked(), R"(POST /admin/v1/projects {"case-insensitive":true,"id":"p"})");
  WillAnswer(200, R"({"projects":[{"id":"home"},{"id":"p"}]})");
  EXPECT_EQ(Tarn({"project", "--data", data_, "list"}).out, "ID\nhome\np\n");
  WillAnswer(204);
  EXPECT_EQ(Admin({"project", "delete", "a/b"}).exit_code, 0);
  EXPECT_EQ(Asked(), "DELETE /admin/v1/projects/a%2Fb ");
}

TEST_F(Program, CatalogCreateSendsAbsolutePaths) {
  WillAnswer(200, kCatalog);
  EXPECT_THAT(Admin({"catalog", "create", "--allow-location", "/a", "raw", "--warehouse=w",
                     "--allow-location", "s3://b"})
                  .out,
              HasSubstr("warehouse=p.raw"));
  EXPECT_EQ(Asked(), fmt::format(R"(POST /admin/v1/projects/home/catalogs {{"warehouse":"{}/w",)"
                                 R"("allowed-locations":["/a","s3://b"],"name":"raw"}})",
                                 fs::current_path().string()));
}

TEST_F(Program, CatalogListPrintsATableOrJson) {
  const std::string reply = fmt::format(R"({{"catalogs":[{}]}})", kCatalog);
  WillAnswer(200, reply);
  EXPECT_EQ(Admin({"catalog", "list", "--project", "p"}).out,
            "NAME  PREFIX  WAREHOUSE  CASE       ALLOWED LOCATIONS\n"
            "raw   p.raw   file:///w  sensitive  file:///a, file:///b\n");
  EXPECT_EQ(Asked(), "GET /admin/v1/projects/p/catalogs ");
  EXPECT_EQ(Admin({"catalog", "list", "--json"}).out, reply + "\n");
}

TEST_F(Program, AGrantThatLostARaceStartsFromTheWinnersPolicy) {
  WillAnswer(200, R"({"etag":"1"})");
  ThenAnswer(409, "{}");
  ThenAnswer(200, R"({"etag":"2","bindings":[{"role":"roles/owner","members":["group:g"]}]})");
  ThenAnswer(200, "{}");
  EXPECT_EQ(Admin({"grant", "viewer", "Ann@b", "--catalog=raw", "--view=a.b/c.v"}).out,
            "user:ann@b now has roles/viewer on view a.b/c.v\n");
  EXPECT_EQ(Asked(),
            "POST /admin/v1/catalogs/home.raw/namespaces/a%1Fb%2Fc/views/v/setIamPolicy "
            R"({"policy":{"bindings":[{"role":"roles/owner","members":["group:g"]},)"
            R"({"role":"roles/viewer","members":["user:ann@b"]}],"etag":"2"}})");
}

TEST_F(Program, AuditPrintsEveryPageAndNoControlCharacter) {
  for (const bool json : {false, true}) {
    WillAnswer(200, R"({"entries":[{"id":1,"resource":"a\u001b[2J\u009b\n\u00a0\u011b"}]})");
    ThenAnswer(200, R"({"entries":[{"id":2,"resource":"second"}]})");
    ThenAnswer(200, R"({"entries":[]})");
    const std::string out = Admin({"audit", fmt::format("--json={}", json)}).out;
    EXPECT_THAT(out, HasSubstr(json ? "a\\u001b[2J\\u009b\\n\u00a0\u011b"
                                    : "a\\x1b[2J\\xc2\\x9b\\x0a\u00a0\u011b"));
    EXPECT_THAT(out, HasSubstr("second"));
  }
}

TEST_F(Program, TheServersRefusalIsReported) {
  WillAnswer(409, R"({"error":{"message":"Catalog raw is not empty","type":"T","code":409}})");
  const Outcome outcome = Admin({"catalog", "delete", "raw"});
  EXPECT_EQ(Asked(), "DELETE /admin/v1/projects/home/catalogs/raw ");
  EXPECT_EQ(outcome.exit_code, kExitFailure);
  EXPECT_EQ(outcome.err, "tarn: Catalog raw is not empty\n");
  WillAnswer(502, "<html>");
  EXPECT_THAT(Admin({"token"}).err, HasSubstr("status 502"));
}

}  // namespace
}  // namespace tarn::cli
