#include "cli/environment/env_command.h"

#include <cstdlib>
#include <utility>

#include "access/member.h"
#include "base/text.h"
#include "cli/client/admin_client.h"
#include "cli/environment/env_credentials.h"
#include "cli/environment/env_folder.h"
#include "cli/environment/env_trust.h"
#include "cli/settings/values.h"
#include "env/layout.h"
#include "env/script.h"
#include "env/shell.h"
#include "http/escape.h"

namespace tarn::cli {
namespace {

Status CompleteDirectHosts(std::vector<std::string>& hosts) {
  const char* variable = std::getenv("TARN_DIRECT");
  const bool from_variable = hosts.empty() && variable != nullptr && *variable != '\0';
  if (from_variable) {
    for (const std::string_view host : Split(variable, ',')) hosts.emplace_back(host);
  }
  for (std::string& host : hosts) {
    Result<std::string> parsed = env::ParseDirectHost(host);
    if (!parsed) {
      return Invalid("{}: {}", from_variable ? "TARN_DIRECT" : "--direct", parsed.error().message);
    }
    host = *std::move(parsed);
  }
  return {};
}

access::Principal CallerOf(const EnvCommand& command, const std::string& default_project) {
  std::string name = LowerCaseAscii(command.subject.value_or(""));
  if (name.empty() || name == access::kAdministratorEmail) name = access::kAdministratorAccount;
  if (name.contains('@')) return {.email = std::move(name)};
  return {.email = fmt::format("{}@{}{}", name, default_project, access::kServiceAccountSuffix)};
}

std::string DescribeFolder(const std::filesystem::path& folder, const access::Principal& caller,
                           const env::ServerUrl& server) {
  return fmt::format(
      "Whoever has this folder can act as {}. Copy it to a machine that reaches {}, and there:\n"
      "  source {}\n{}",
      caller.is_administrators_account() ? "the administrator" : caller.email, server.origin,
      env::ShellQuote((folder / env::kScriptFile).string()),
      http::IsLoopback(server.address)
          ? "That address is loopback. Give the one that other machines use with --url.\n"
          : "");
}

}  // namespace

Result<EnvCommand> CompleteEnvCommand(EnvCommand command) {
  TARN_TRY(CompleteDirectHosts(command.direct));
  if (command.url) {
    const Result<env::ServerUrl> url = env::ParseServerUrl(*command.url);
    if (!url) return Invalid("--url: {}", url.error().message);
  }
  if (command.out) command.out = TARN_TRY(ParsePath(*command.out, {})).string();
  return command;
}

Result<std::string> RunEnvCommand(const EnvCommand& command, const ServerChoice& server) {
  if (server.remote && !command.out) {
    return Invalid("For another machine's server, name a folder for the files with --out");
  }
  AdminClient client = TARN_TRY(AdminClient::Open(server));
  const std::string default_project = client.Project(std::nullopt);
  const access::Principal caller = CallerOf(command, default_project);
  env::Target target{
      .caller = caller.email,
      .project = std::string(access::ProjectOfAccount(caller.email).value_or(default_project)),
      .direct = command.direct,
      .is_person = !caller.is_service_account()};
  target.server = TARN_TRY(env::ParseServerUrl(command.url.value_or(client.url())));
  if (command.out && target.is_person) {
    return Invalid("--out needs a service account, which {} is not", Printable(caller.email));
  }
  if (!target.is_person) TARN_TRY(PrepareAccount(client, caller));

  const EnvFolder folder = TARN_TRY(EnvFolder::Claim(
      command.out ? std::filesystem::path(*command.out)
                  : PrivateFolder(server.data_dir) / "env" / http::Escape(caller.email)));
  TARN_TRY(WriteTrust(client, folder));
  TARN_TRY(target.is_person ? WritePersonsToken(client, caller.email, folder)
                            : WriteAccountsKeys(client, caller.email, target.server, folder));
  TARN_TRY(folder.Write(env::kBqSettingsFile, ""));
  if (!command.out) return env::Exports(target, folder.path());
  TARN_TRY(folder.Write(env::kScriptFile, env::RelocatableScript(target)));
  return DescribeFolder(folder.path(), caller, target.server);
}

}  // namespace tarn::cli
