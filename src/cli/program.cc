#include "cli/program.h"

#include "cli/admin.h"
#include "cli/command_line.h"
#include "cli/env_command.h"
#include "cli/job_commands.h"
#include "cli/serve.h"
#include "cli/store_commands.h"

namespace tarn::cli {
namespace {

int Report(const Error& error, int exit_code, const Wiring& wiring) {
  wiring.print_error(fmt::format("tarn: {}\n", error.message));
  return exit_code;
}

int Run(const ShowText& command, const GivenSettings& /*flags*/, const Wiring& wiring) {
  wiring.print(command.text);
  return 0;
}

int Run(const ServeCommand& /*command*/, const GivenSettings& flags, const Wiring& wiring) {
  const Result<ServeConfig> config = LoadServeConfig(flags);
  if (!config) return Report(config.error(), kExitUsage, wiring);
  const Status served = Serve(*config, wiring);
  return served ? 0 : Report(served.error(), kExitFailure, wiring);
}

int Run(const EnvCommand& typed, const GivenSettings& flags, const Wiring& wiring) {
  // `eval` of nothing succeeds, and the script around it would go on to call Google.
  const auto fail = [&](const Error& error, int exit_code) {
    if (!typed.out) wiring.print("false\n");
    return Report(error, exit_code, wiring);
  };
  const Result<std::filesystem::path> data_dir = FindDataDir(flags);
  if (!data_dir) return fail(data_dir.error(), kExitUsage);
  const Result<EnvCommand> command = CompleteEnvCommand(typed);
  if (!command) return fail(command.error(), kExitUsage);
  const Status done = RunEnvCommand(*command, *data_dir).transform(wiring.print);
  return done ? 0 : fail(done.error(), kExitFailure);
}

int Run(const InstallCommand& command, const GivenSettings& flags, const Wiring& wiring) {
  const Result<ServeConfig> config = LoadServeConfig(flags);
  if (!config) return Report(config.error(), kExitUsage, wiring);
  return Report(InstallRuntime(command, config->jobs.runtime), kExitFailure, wiring);
}

int Run(const StoreCommand& command, const GivenSettings& flags, const Wiring& wiring) {
  const Result<ServeConfig> config = LoadServeConfig(flags);
  if (!config) return Report(config.error(), kExitUsage, wiring);
  const Status done = RunStoreCommand(command, *config).transform(wiring.print);
  return done ? 0 : Report(done.error(), kExitFailure, wiring);
}

int Run(const AdminCommand& command, const GivenSettings& flags, const Wiring& wiring) {
  const Result<std::filesystem::path> data_dir = FindDataDir(flags);
  if (!data_dir) return Report(data_dir.error(), kExitUsage, wiring);
  const Status done = RunAdminCommand(command, *data_dir, wiring.print);
  return done ? 0 : Report(done.error(), kExitFailure, wiring);
}

}  // namespace

int RunProgram(const std::vector<std::string>& arguments, const Wiring& wiring) {
  const Result<Invocation> invocation = ParseCommandLine(arguments);
  if (!invocation) return Report(invocation.error(), kExitUsage, wiring);
  return std::visit([&](const auto& command) { return Run(command, invocation->flags, wiring); },
                    invocation->command);
}

}  // namespace tarn::cli
