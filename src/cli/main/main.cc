#include <cstdio>

#include "api/application.h"
#include "cli/main/standard_streams.h"
#include "cli/program.h"

namespace tarn::cli {
namespace {

Result<std::unique_ptr<http::Service>> OpenService(const ServeConfig& config,
                                                   const ServerInfo& server,
                                                   const Certificates& certificates) {
  return api::OpenApplication({.data_dir = config.data_dir,
                               .store = config.store,
                               .project = config.project,
                               .warehouse = config.warehouse,
                               .allowed_locations = config.allowed_locations,
                               .storage = config.storage,
                               .cache_bytes = config.cache_bytes,
                               .file_cache_bytes = config.file_cache_bytes,
                               .require_auth = !config.no_auth,
                               .url = server.url,
                               .admin_secret = server.secret,
                               .authority = certificates.authority,
                               .certificate = certificates.current,
                               .token_lifetime = config.token_lifetime,
                               .audit_retention = config.audit_retention,
                               .keep_dropped = config.keep_dropped,
                               .logged_requests = config.logged_requests,
                               .oidc_providers = config.oidc_providers,
                               .query = config.query,
                               .jobs = config.jobs,
                               .home = ProgramHome(),
                               .console = api::console::BuiltPages()});
}

}  // namespace
}  // namespace tarn::cli

int main(int argc, char** argv) {
  using namespace tarn::cli;
  const Wiring wiring{.open_service = OpenService, .streams = StandardStreams()};
  const int exit_code = RunProgram({argv + 1, argv + argc}, wiring);
  if (exit_code != 0 || std::ferror(stdout) == 0) return exit_code;
  wiring.streams.print_error("tarn: Cannot write to standard output\n");
  return kExitFailure;
}
