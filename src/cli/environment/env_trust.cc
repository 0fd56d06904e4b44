#include "cli/environment/env_trust.h"

#include "env/trust_files.h"

namespace tarn::cli {

Status WriteTrust(AdminClient& client, const EnvFolder& folder) {
  const boost::json::value reply = TARN_TRY(client.Call("GET", "/admin/v1/authority"));
  const std::string authority = TARN_TRY(Field<std::string>(reply, "certificate"));
  for (const auto& [name, content] : TARN_TRY(env::TrustFiles(authority))) {
    TARN_TRY(folder.Write(name, content));
  }
  return {};
}

}  // namespace tarn::cli
