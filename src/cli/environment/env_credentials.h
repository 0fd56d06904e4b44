#pragma once

#include <string>

#include "access/principal.h"
#include "base/result.h"
#include "cli/client/admin_client.h"
#include "cli/environment/env_folder.h"
#include "env/routing.h"

// What clients sign in with.
namespace tarn::cli {

// Fails unless the service account exists and is enabled. Creates the administrator's own.
Status PrepareAccount(AdminClient& client, const access::Principal& account);

// A key and a client secret, which do not expire. Those that the folder has are kept for as long
// as the server accepts them for this account.
Status WriteAccountsKeys(AdminClient& client, const std::string& email,
                         const env::ServerUrl& server, const EnvFolder& folder);

// A person has no key, so gets a new token of the longest lifetime.
Status WritePersonsToken(AdminClient& client, const std::string& email, const EnvFolder& folder);

}  // namespace tarn::cli
