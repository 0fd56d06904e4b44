#include "cli/settings/job_settings.h"

#include <array>
#include <cstdint>

#include "base/text.h"
#include "cli/settings/values.h"
#include "env/routing.h"

namespace tarn::cli {
namespace {

using jobs::JobOptions;
using std::string_view;
using std::filesystem::path;

constexpr std::size_t kLeastJobBytes = 1024 * kMiB;

template <path JobOptions::* kFolder>
Status SetJobFolder(string_view text, const path& base, ServeConfig& config) {
  config.jobs.*kFolder = TARN_TRY(ParsePath(text, base));
  return {};
}

template <std::size_t JobOptions::* kCount>
Status SetJobCount(string_view text, const path& /*base*/, ServeConfig& config) {
  config.jobs.*kCount = ParseInteger<std::uint16_t>(text).value_or(0);
  return config.jobs.*kCount == 0 ? Invalid("Give a number from 1 to 65535") : Status();
}

template <std::size_t JobOptions::* kBytes>
Status SetJobSize(string_view text, const path& /*base*/, ServeConfig& config) {
  config.jobs.*kBytes = TARN_TRY(ParseSize(text));
  return config.jobs.*kBytes < kLeastJobBytes ? Invalid("A job needs at least 1GiB") : Status();
}

Result<jobs::Scheduler> SchedulerOf(string_view master) {
  using enum jobs::Scheduler;
  if (master == "local" || (master.starts_with("local[") && master.ends_with(']'))) return kLocal;
  if (master == "yarn") return kYarn;
  if (master.starts_with("spark://")) return kStandalone;
  if (master.starts_with("k8s://")) return kKubernetes;
  return Invalid("Expected local[CORES], yarn, spark://HOST:PORT or k8s://https://HOST:PORT");
}

constexpr auto kJobSettings = std::to_array<Setting>({
    {"jobs", "", "", "Run Spark and Flink jobs, and so their authors' code",
     [](string_view text, const path&, ServeConfig& config) -> Status {
       config.jobs.enabled = TARN_TRY(ParseBoolean(text));
       return {};
     },
     Setting::Kind::kSwitch},
    {"job-user", "USER", "", "Whom jobs run as; the server's own user by default",
     [](string_view text, const path&, ServeConfig& config) -> Status {
       config.jobs.user = text;
       return {};
     }},
    {"job-master", "URL", "local[*]", "Where jobs run: local[CORES], yarn, spark://… or k8s://…",
     [](string_view text, const path&, ServeConfig& config) -> Status {
       config.jobs.scheduler = TARN_TRY(SchedulerOf(text));
       config.jobs.master = text;
       return {};
     }},
    {"job-url", "URL", "", "The server's address as jobs on other machines see it",
     [](string_view text, const path&, ServeConfig& config) -> Status {
       config.jobs.url = TARN_TRY(env::ParseServerUrl(text)).origin;
       return {};
     }},
    {"job-direct", "HOST", "", "A host that jobs reach over HTTPS; repeatable",
     [](string_view text, const path&, ServeConfig& config) -> Status {
       config.jobs.direct.push_back(TARN_TRY(env::ParseDirectHost(text)));
       return {};
     },
     Setting::Kind::kList},
    {"job-concurrency", "COUNT", "2", "How many jobs and batches run at once",
     SetJobCount<&JobOptions::concurrency>},
    {"job-queue", "COUNT", "1000", "How many more may wait",
     SetJobCount<&JobOptions::queue_length>},
    {"job-clusters", "COUNT", "8", "How many clusters may exist",
     SetJobCount<&JobOptions::clusters>},
    {"job-memory", "SIZE", "4GiB", "Memory for each job on this machine",
     SetJobSize<&JobOptions::memory_bytes>},
    {"job-disk", "SIZE", "20GiB", "Room for each job's work folder",
     SetJobSize<&JobOptions::disk_bytes>},
    {"job-folder", "DIR", "/var/tmp", "Where work folders are made",
     [](string_view text, const path& base, ServeConfig& config) -> Status {
       config.jobs.folder = TARN_TRY(ParsePath(text, base));
       if (config.jobs.folder.native().find_first_of(" \t\n\"',:;#*") == std::string::npos)
         return {};
       return Invalid(
           "Spark and Flink cannot work under a path with spaces, quotes or any of ,:;#*");
     }},
    {"runtime", "DIR", "",
     "What `tarn runtime install` fills; runtime/ in the data directory by default",
     SetJobFolder<&JobOptions::runtime>},
    {"zeppelin-home", "DIR", "", "A Zeppelin installation, for clusters that ask for one",
     SetJobFolder<&JobOptions::zeppelin_home>},
    {"links-listen", "HOST:PORT", "", "Where clusters' web interfaces are served",
     [](string_view text, const path&, ServeConfig& config) -> Status {
       config.jobs.links_address = TARN_TRY(http::ParseAddress(text));
       return {};
     }},
});

}  // namespace

std::span<const Setting> JobSettings() { return kJobSettings; }

}  // namespace tarn::cli
