#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "access/identity/options.h"
#include "api/console/page.h"
#include "base/properties.h"
#include "base/result.h"
#include "http/certificate.h"
#include "http/options.h"
#include "http/service.h"
#include "jobs/model/options.h"
#include "query/jobs/options.h"

namespace tarn::api {

// Paths are absolute.
struct ApplicationOptions {
  std::filesystem::path data_dir;    // Its private folder exists, and no other server uses it.
  std::optional<std::string> store;  // PostgreSQL's URL; SQLite without one.
  std::string project;
  std::optional<std::string> warehouse;
  std::vector<std::string> allowed_locations;
  Properties storage;  // Changes to the default catalog's storage settings.
  std::size_t cache_bytes = 0;
  std::size_t file_cache_bytes = 0;
  bool require_auth = true;
  std::string url;           // Where this machine reaches the server.
  std::string admin_secret;  // A bearer token that stands for the administrator.
  std::string authority;     // The certificate that clients of the proxy must trust, in PEM form.
  http::CurrentCertificate certificate;
  std::chrono::seconds token_lifetime = access::kDefaultTokenLifetime;
  std::chrono::milliseconds audit_retention = std::chrono::days(30);
  std::chrono::milliseconds keep_dropped{};
  http::LoggedRequests logged_requests = http::LoggedRequests::kSlow;
  std::vector<access::OidcProvider> oidc_providers;
  query::QueryOptions query;
  jobs::JobOptions jobs;
  std::filesystem::path home;  // Holds the program's bin and libexec folders.
  std::span<const console::Page> console;
};

// Opens the store and puts every door in front of it.
Result<std::unique_ptr<http::Service>> OpenApplication(const ApplicationOptions& options);

}  // namespace tarn::api
