#include "cli/program.h"

#include <algorithm>

#include "base/text.h"
#include "cli/grammar/command_line.h"
#include "cli/server/serve.h"

namespace tarn::cli {
namespace {

// Carries out one invocation, and gives its exit code.
class Dispatch {
 public:
  Dispatch(const Invocation& invocation, const Wiring& wiring)
      : invocation_(invocation), wiring_(wiring), terminal_(wiring.streams, invocation.json) {}

  int operator()(const ShowText& command) {
    terminal_.Print(command.text);
    return 0;
  }

  int operator()(const ServeCommand& /*command*/) {
    if (invocation_.flags.contains("server")) return Misuse(kOnlyHere);
    const Result<ServeConfig> config = LoadServeConfig(invocation_.flags);
    return config ? Conclude(Serve(*config, wiring_)) : Misuse(config.error());
  }

  int operator()(const CheckCommand& /*command*/) {
    const Result<ServerChoice> server = ChooseServer(invocation_.flags);
    if (!server) return Misuse(server.error());
    return Conclude(RunCheck(invocation_.flags, *server, terminal_));
  }

  int operator()(const EnvCommand& typed) {
    const int exit_code = RunEnv(typed);
    // `eval` of nothing succeeds, and the script around it would go on to call Google.
    if (exit_code != 0 && !typed.out) terminal_.Print("false\n");
    return exit_code;
  }

  int operator()(const InstallCommand& command) {
    if (invocation_.flags.contains("server")) return Misuse(kOnlyHere);
    const Result<ServeConfig> config = LoadServeConfig(invocation_.flags);
    if (!config) return Misuse(config.error());
    return Conclude(std::unexpected(InstallRuntime(command, config->jobs.runtime)));
  }

  int operator()(const StoreCommand& command) {
    const Result<ServerChoice> server = ChooseServer(invocation_.flags);
    if (!server) return Misuse(server.error());
    if (const auto* backup = std::get_if<BackUp>(&command); backup != nullptr && server->remote) {
      return (*this)(AsAdminCommand(*backup));
    }
    if (server->remote) return Misuse(kOnlyHere);
    const Result<ServeConfig> config = LoadServeConfig(invocation_.flags);
    if (!config) return Misuse(config.error());
    return Conclude(
        RunStoreCommand(command, *config).transform(std::bind_front(&Terminal::Show, &terminal_)));
  }

  int operator()(const AdminCommand& command) {
    const Result<ServerChoice> server = ChooseServer(invocation_.flags);
    if (!server) return Misuse(server.error());
    Result<AdminClient> client = AdminClient::Open(*server);
    if (!client) return Conclude(std::unexpected(client.error()));
    if (const Status confirmed = Confirm(client->url()); !confirmed) {
      terminal_.Complain(confirmed.error());
      return kExitUnconfirmed;
    }
    return Conclude(command(*client, terminal_));
  }

 private:
  inline static const Error kOnlyHere{
      ErrorCode::kInvalidArgument,
      "That command works on this machine, not on a server: name the directory with --data"};

  int RunEnv(const EnvCommand& typed) {
    const Result<ServerChoice> server = ChooseServer(invocation_.flags);
    if (!server) return Misuse(server.error());
    const Result<EnvCommand> command = CompleteEnvCommand(typed);
    if (!command) return Misuse(command.error());
    return Conclude(
        RunEnvCommand(*command, *server).transform(std::bind_front(&Terminal::Print, &terminal_)));
  }

  Status Confirm(const std::string& url) {
    if (!invocation_.confirmation) return {};
    const std::string question =
        fmt::format("{} at {}?", Printable(invocation_.confirmation->deed), url);
    if (!terminal_.interactive()) {
      if (invocation_.confirmation->unattended == Unattended::kProceed) return {};
      return Invalid("{} Nobody is here to ask, so say it with --yes", question);
    }
    const std::string reply =
        LowerCaseAscii(Trimmed(terminal_.ReadLine(question + " [y/N] ").value_or("")));
    return reply == "y" || reply == "yes" ? Status() : Invalid("Nothing was changed");
  }

  int Misuse(const Error& error) {
    terminal_.Complain(error);
    return kExitUsage;
  }

  int Conclude(const Status& outcome) {
    if (outcome) return 0;
    terminal_.Complain(outcome.error());
    return terminal_.interrupted() ? kExitInterrupted : kExitFailure;
  }

  const Invocation& invocation_;
  const Wiring& wiring_;
  Terminal terminal_;
};

}  // namespace

int RunProgram(const std::vector<std::string>& arguments, const Wiring& wiring) {
  const Result<Invocation> invocation = ParseCommandLine(arguments);
  if (invocation) return std::visit(Dispatch(*invocation, wiring), invocation->command);
  Terminal(wiring.streams, std::ranges::contains(arguments, "--json")).Complain(invocation.error());
  return kExitUsage;
}

}  // namespace tarn::cli
