#pragma once

#include "base/result.h"
#include "cli/client/admin_client.h"
#include "cli/environment/env_folder.h"

namespace tarn::cli {

// Writes the server's authority in each form that a client takes. The bundle and the key store
// also hold the authorities that the user trusts now: those of SSL_CERT_FILE, or else the system's.
Status WriteTrust(AdminClient& client, const EnvFolder& folder);

}  // namespace tarn::cli
