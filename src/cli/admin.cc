#include "cli/admin.h"

#include "cli/admin_client.h"
#include "cli/audit_command.h"
#include "cli/catalog_commands.h"
#include "cli/dropped_commands.h"
#include "cli/identity_commands.h"
#include "cli/import_commands.h"
#include "cli/job_commands.h"
#include "cli/policy_commands.h"
#include "cli/upkeep_commands.h"

namespace tarn::cli {
namespace {

// For the commands that return what they have to say, rather than print as they go.
template <class Command>
Status Execute(const Command& command, AdminClient& client, const Printer& print) {
  return Execute(command, client).transform(print);
}

}  // namespace

Status RunAdminCommand(const AdminCommand& command, const std::filesystem::path& data_dir,
                       const Printer& print) {
  AdminClient client = TARN_TRY(AdminClient::Open(data_dir));
  return std::visit([&](const auto& chosen) { return Execute(chosen, client, print); }, command);
}

}  // namespace tarn::cli
