#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tarn::access {

// Whoever can read the data directory's private folder. No policy limits them.
constexpr std::string_view kAdministratorEmail = "admin@tarn.internal";

// Only the server's own accounts have such addresses: no identity provider can claim one.
constexpr std::string_view kServiceAccountSuffix = ".iam.gserviceaccount.com";

// Who is calling. Names are in lower case.
struct Principal {
  std::string email;
  std::vector<std::string> groups;  // Those that an identity provider vouches for.

  static Principal Administrator() { return {.email = std::string(kAdministratorEmail)}; }
  bool is_administrator() const { return email == kAdministratorEmail; }
  bool is_service_account() const { return email.ends_with(kServiceAccountSuffix); }

  // As a policy names them.
  std::string Member() const {
    return (is_service_account() ? "serviceAccount:" : "user:") + email;
  }
};

}  // namespace tarn::access
