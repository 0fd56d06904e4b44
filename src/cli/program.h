#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/result.h"
#include "cli/client/terminal.h"
#include "cli/server/data_dir.h"
#include "cli/settings/settings.h"
#include "http/certificate.h"
#include "http/service.h"

namespace tarn::cli {

constexpr int kExitFailure = 1;
constexpr int kExitUsage = 2;
constexpr int kExitUnconfirmed = 3;
constexpr int kExitInterrupted = 130;

struct Certificates {
  std::string authority;  // The server's own, in PEM form.
  http::CurrentCertificate current;
};

// What `main` plugs into the program.
struct Wiring {
  // Called once the data directory is locked. The service must take `server.secret` as a token.
  std::function<Result<std::unique_ptr<http::Service>>(
      const ServeConfig& config, const ServerInfo& server, const Certificates& certificates)>
      open_service;

  Streams streams;
};

// Runs `tarn`, and returns its exit code. `arguments` leaves out the program's name.
int RunProgram(const std::vector<std::string>& arguments, const Wiring& wiring);

}  // namespace tarn::cli
