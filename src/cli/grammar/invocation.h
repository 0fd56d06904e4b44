#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "cli/commands/check_command.h"
#include "cli/commands/engine_commands.h"
#include "cli/commands/store_commands.h"
#include "cli/environment/env_command.h"

namespace tarn::cli {

// Help, the version, or what a shell has asked for.
struct ShowText {
  std::string text;
};

struct ServeCommand {};

// What a running server is asked to do.
using AdminCommand = std::function<Status(AdminClient&, Terminal&)>;

// A command either returns what it has to say, or says it as it goes.
template <class Command>
AdminCommand AsAdminCommand(Command command) {
  return [command = std::move(command)](AdminClient& client, Terminal& terminal) -> Status {
    if constexpr (requires { Execute(command, client); }) {
      terminal.Show(TARN_TRY(Execute(command, client)));
      return {};
    } else {
      return Execute(command, client, terminal);
    }
  };
}

// What a command that destroys something does without --yes, when nobody is there to ask.
enum class Unattended : std::uint8_t { kRefuse, kProceed };

struct Confirmation {
  std::string deed;  // Such as `Drop table shop.sales`.
  Unattended unattended = Unattended::kRefuse;
};

struct Invocation {
  std::variant<ShowText, ServeCommand, CheckCommand, EnvCommand, InstallCommand, StoreCommand,
               AdminCommand>
      command;
  GivenSettings flags;
  bool json = false;
  std::optional<Confirmation> confirmation;
};

}  // namespace tarn::cli
