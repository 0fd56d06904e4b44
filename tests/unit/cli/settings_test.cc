#include "cli/settings/settings.h"

#include <gmock/gmock.h>

#include "cli/grammar/command_line.h"
#include "cli/scoped_variable.h"
#include "cli/settings/values.h"
#include "support/files.h"
#include "support/matchers.h"

namespace tarn::cli {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class SettingsTest : public testing::Test {
 protected:
  static Result<ServeConfig> Load(std::vector<std::string> flags) {
    flags.insert(flags.begin(), "serve");
    return ParseCommandLine(flags).and_then(
        [](const Invocation& invocation) { return LoadServeConfig(invocation.flags); });
  }

  static std::string ErrorOf(const Result<ServeConfig>& config) {
    return config ? "no error" : config.error().message;
  }

  std::string ConfigFlag(std::string_view text) const {
    WriteFile(dir_.path() / "tarn.toml", text);
    return "--config=" + (dir_.path() / "tarn.toml").string();
  }

  TempDir dir_;
};

TEST_F(SettingsTest, Defaults) {
  const ServeConfig config = Must(Load({}));
  EXPECT_EQ(config.data_dir, fs::current_path() / "tarn-data");
  EXPECT_EQ(http::FormatAddress(config.server.address), "127.0.0.1:8181");
  EXPECT_EQ(config.project, "lakehouse");
  EXPECT_EQ(config.warehouse, std::nullopt);
  EXPECT_EQ(config.cache_bytes, 256 * kMiB);
  EXPECT_FALSE(config.no_auth);
  EXPECT_FALSE(config.tls.enabled());
  EXPECT_EQ(config.token_lifetime, 1h);
  EXPECT_EQ(config.audit_retention, 30 * 24h);
}

TEST_F(SettingsTest, AFlagBeatsAVariableWhichBeatsTheFile) {
  const ScopedVariable project("TARN_PROJECT", "variable");
  const ScopedVariable cache("TARN_CACHE_SIZE", "2GiB");
  const ScopedVariable no_auth("TARN_NO_AUTH", "1");
  const ScopedVariable empty("TARN_IDLE_TIMEOUT", "");
  const std::string file = ConfigFlag("project='file'\ncache-size='1MiB'\nidle-timeout='2m'");
  const ServeConfig config =
      Must(Load({file, "--project", "early", "--project", "flag", "--no-auth=false"}));
  EXPECT_EQ(config.project, "flag");
  EXPECT_FALSE(config.no_auth);
  EXPECT_EQ(config.cache_bytes, 2048 * kMiB);
  EXPECT_EQ(config.server.timeouts.idle, 2min);
}

TEST_F(SettingsTest, AListComesWholeFromOneSource) {
  const std::string file = ConfigFlag("allow-location = ['/f1', '/f2']");
  EXPECT_THAT(Must(Load({file})).allowed_locations, ElementsAre("/f1", "/f2"));
  const ScopedVariable list("TARN_ALLOW_LOCATION", "/v1,file:///v2");
  EXPECT_THAT(Must(Load({file})).allowed_locations, ElementsAre("/v1", "file:///v2"));
  EXPECT_THAT(Must(Load({"--allow-location", "/a,b", "--allow-location=/c/"})).allowed_locations,
              ElementsAre("/a,b", "/c"));
}

TEST_F(SettingsTest, PathsInAFileAreRelativeToIt) {
  const std::string flag =
      ConfigFlag("\xEF\xBB\xBF# Notepad\r\ndata = 'd'\r\nwarehouse = './x/../w h'\r\n");
  const ScopedVariable named("TARN_CONFIG", fs::relative(dir_.path() / "tarn.toml"));
  for (const ServeConfig& config : {Must(Load({flag})), Must(Load({}))}) {
    EXPECT_EQ(config.data_dir, dir_.path() / "d");
    EXPECT_EQ(config.warehouse, (dir_.path() / "w h").string());
  }
  EXPECT_EQ(Must(Load({"--warehouse", "w"})).warehouse, (fs::current_path() / "w").string());
}

TEST_F(SettingsTest, PathsExpandHomeAndLinks) {
  const ScopedVariable home("HOME", dir_.path());
  fs::create_directory(dir_.path() / "real");
  fs::create_directory_symlink("real", dir_.path() / "link");
  EXPECT_EQ(Must(Load({"--data=~/link/new"})).data_dir, dir_.path() / "real/new");
}

TEST_F(SettingsTest, AFaultInTheFileIsNamedWithItsLine) {
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {"cache_size = '1MiB'", "line 2: cache_size: Unknown key"},
           {"[serve]", "line 2: serve: Unknown key"},
           {"listen = 8181", "line 2: listen: Expected a quoted string"},
           {"no-auth = 'true'", "line 2: no-auth: Expected true or false"},
           {"allow-location = ['/a', 1]", "line 2: allow-location: Expected a list"},
           {"idle-timeout = '5'", "line 2: idle-timeout: '5' is not a duration"},
           {"data = ''", "line 2: data: The value is empty"},
           {"data = unquoted", "line 2: Not valid TOML"},
       }) {
    EXPECT_THAT(ErrorOf(Load({ConfigFlag("# first\n" + line)})), HasSubstr(message));
  }
  EXPECT_THAT(ErrorOf(Load({"--config", dir_.path() / "absent"})), HasSubstr("No such file"));
  EXPECT_THAT(ErrorOf(Load({"--config", dir_.path()})), HasSubstr("Is a directory"));
}

TEST_F(SettingsTest, NoAuthNeedsLoopback) {
  for (const char* address : {"127.0.0.2:1", "localhost:1", "[::1]:1"}) {
    EXPECT_TRUE(Must(Load({"--no-auth", "--listen", address})).no_auth);
  }
  for (const char* address : {"0.0.0.0:1", "[::]:1", "192.0.2.1:1"}) {
    EXPECT_THAT(ErrorOf(Load({"--no-auth", "--listen", address})), HasSubstr("loopback"));
  }
}

TEST_F(SettingsTest, PlaintextBeyondLoopbackMustBeAskedFor) {
  EXPECT_THAT(ErrorOf(Load({"--listen=0.0.0.0:1"})), HasSubstr("--allow-plaintext"));
  EXPECT_THAT(Load({"--listen=0.0.0.0:1", "--allow-plaintext"}), IsOk());
  EXPECT_THAT(Load({"--listen=0.0.0.0:1", "--tls"}), IsOk());
  EXPECT_THAT(Load({"--listen=0.0.0.0:1", "--tls-cert=c", "--tls-key=k"}), IsOk());
}

TEST_F(SettingsTest, ProvidersTakeTheirKeysInAnyOrder) {
  EXPECT_THAT(Must(Load({"--oidc", "issuer=https://a audience=x=y", "--oidc",
                         " groups-claim=g  audience=z principal-claim=sub issuer=https://b"}))
                  .oidc_providers,
              ElementsAre(access::OidcProvider{"https://a", "x=y"},
                          access::OidcProvider{"https://b", "z", "sub", "g"}));
}

TEST_F(SettingsTest, MistakesAboutAccessAreNamed) {
  for (const auto& [flags, message] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"--tls-cert=c"}, "go together"},
           {{"--tls", "--tls-cert=c", "--tls-key=k"}, "leave it out"},
           {{"--tls-name=a"}, "needs --tls"},
           {{"--tls", "--tls-name=a:8181"}, "not a host name"},
           {{"--tls-key=-----BEGIN PRIVATE KEY-----\nabc"}, "not the key"},
           {{"--token-lifetime=13h"}, "from 1s to 12h"},
           {{"--token-lifetime=1500ms"}, "whole number of seconds"},
           {{"--token-lifetime=0"}, "from 1s"},
           {{"--audit-retention=59m"}, "at least 1h"},
           {{"--oidc=issuer=https://a"}, "audience="},
           {{"--oidc=issuer=https://a audience"}, "audience has no value"},
           {{"--oidc=issuer=https://a issuer=https://b"}, "Unexpected 'issuer'"},
       }) {
    EXPECT_THAT(ErrorOf(Load(flags)), HasSubstr(message));
  }
}

TEST_F(SettingsTest, KeepsDroppedTablesForAWeek) {
  EXPECT_EQ(Must(Load({})).keep_dropped, std::chrono::days(7));
}

TEST_F(SettingsTest, RefusesAnUnknownStore) {
  EXPECT_THAT(Load({"--store=mysql://h"}), FailsWith(ErrorCode::kInvalidArgument, "postgresql://"));
  EXPECT_THAT(Load({"--keep-dropped=0s", "--store=sqlite", "--jobs=false"}), IsOk());
}

TEST_F(SettingsTest, NeverRepeatsAStorePassword) {
  const std::string url = "postgresql://user:hunter2@host/db?unknown=1";
  for (const auto& flags : std::vector<std::vector<std::string>>{{"--store", url},
                                                                 {"--stor", url},
                                                                 {"--stor=" + url},
                                                                 {url},
                                                                 {ConfigFlag("store=" + url)}}) {
    const Result<ServeConfig> config = Load(flags);
    EXPECT_FALSE(config);
    EXPECT_THAT(ErrorOf(config), Not(HasSubstr("hunter2")));
  }
}

TEST(Values, Quantities) {
  EXPECT_EQ(Must(ParseDuration("1500ms")), 1500ms);
  EXPECT_EQ(Must(ParseDuration("7d")), 168h);
  EXPECT_EQ(Must(ParseDuration("0")), 0ms);
  EXPECT_EQ(Must(ParseSize("64 mib")), 64 * kMiB);
  EXPECT_EQ(Must(ParseSize("2GB")), 2'000'000'000);
  for (const char* text : {"", "s", "-1s", "1.5s", "1h30m", "99999999d", "99999999999GiB"}) {
    EXPECT_FALSE(ParseDuration(text)) << text;
    EXPECT_FALSE(ParseSize(text)) << text;
  }
}

}  // namespace
}  // namespace tarn::cli
