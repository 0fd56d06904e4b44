#include "cli/commands/engine_commands.h"

#include <cstdlib>

#include <unistd.h>

#include "cli/settings/file.h"
#include "http/escape.h"
#include "jobs/process/command.h"
#include "jobs/process/user.h"

namespace tarn::cli {
namespace {

Properties OwnEnvironment() {
  Properties environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t sign = text.find('=');
    environment.emplace(text.substr(0, sign), text.substr(sign + 1));
  }
  return environment;
}

}  // namespace

Status Execute(const OpenClusterShell& command, AdminClient& client, Terminal& /*terminal*/) {
  if (client.is_remote()) return Invalid("A cluster's shell opens only on the server's machine");
  const boost::json::value reply = TARN_TRY(
      client.Call("POST", fmt::format("/admin/v1/projects/{}/clusters/{}:openShell?region={}",
                                      http::Escape(client.Project(command.project)),
                                      http::Escape(command.name), http::Escape(command.region))));
  jobs::User user;
  user.name = TARN_TRY(Field<std::string>(reply, "user"));
  user.id = static_cast<uid_t>(TARN_TRY(Field<std::int64_t>(reply, "userId")));
  user.group = static_cast<gid_t>(TARN_TRY(Field<std::int64_t>(reply, "groupId")));

  jobs::Command shell{.program = "bash"};
  shell.environment = TARN_TRY(Field<Properties>(reply, "environment"));
  if (const char* terminal = std::getenv("TERM")) shell.environment["TERM"] = terminal;
  shell.environment["PS1"] = command.name + R"(:\w\$ )";
  if (user.id != geteuid()) shell.directory = TARN_TRY(Field<std::string>(reply, "folder"));
  if (command.words.empty()) {
    shell.arguments = {"--norc"};  // The machine's own would replace the prompt.
  } else {
    shell.program = command.words.front();
    shell.arguments.assign(command.words.begin() + 1, command.words.end());
  }
  TARN_TRY(jobs::Become(user));
  return std::unexpected(jobs::Execute(shell));
}

Error InstallRuntime(const InstallCommand& command, const std::filesystem::path& runtime) {
  const std::filesystem::path libexec = ProgramHome() / "libexec/tarn";
  jobs::Command installer{.program = libexec / "python",
                          .arguments = {"-B", "-P", "-m", "tarn_installer", runtime},
                          .environment = OwnEnvironment()};
  installer.arguments.append_range(command.parts);
  installer.environment["PYTHONPATH"] = libexec / "installer";
  return jobs::Execute(installer);
}

}  // namespace tarn::cli
