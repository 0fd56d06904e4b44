#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>

#include "cli/settings/settings.h"
#include "http/client.h"

namespace tarn::cli {

// No flag takes a secret, which every user of the machine could read there.
constexpr auto kRemoteFlags = std::to_array<Setting>({
    {.name = "server", .value_name = "URL", .help = "A server to use in place of --data's"},
    {.name = "token-file",
     .value_name = "FILE",
     .help = "Holds its token, or CLIENT_ID:SECRET; or set TARN_TOKEN"},
    {.name = "ca-file", .value_name = "FILE", .help = "The authority that vouches for it"},
});

struct RemoteServer {
  std::string url;
  http::Endpoint endpoint;
  std::string credential;  // A token, or CLIENT_ID:SECRET. Empty for a server that needs none.
};

struct ServerChoice {
  std::filesystem::path data_dir;
  std::optional<RemoteServer> remote;
};

// From those flags and --data, or their variables. Any other flag is about this machine, and
// beats a variable that names a server.
Result<ServerChoice> ChooseServer(GivenSettings flags);

}  // namespace tarn::cli
