#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tarn::access {

// Whoever can read the data directory's private folder. No policy limits them.
constexpr std::string_view kAdministratorEmail = "admin@tarn.internal";

// Only the server's own accounts have such addresses: no identity provider can claim one.
constexpr std::string_view kServiceAccountSuffix = ".iam.gserviceaccount.com";

// The name of the service account whose keys are the administrator's, and which nobody else can
// create or change. It is shorter than any other account's may be.
constexpr std::string_view kAdministratorAccount = "admin";

// Who is calling. Names are in lower case.
struct Principal {
  std::string email;
  std::vector<std::string> groups;  // Those that an identity provider vouches for.

  // Set if the token was vended for one table's objects, which this names in the vendor's words.
  // The caller then has no other right.
  std::string pass;

  static Principal Administrator() { return {.email = std::string(kAdministratorEmail)}; }
  bool is_administrator() const { return email == kAdministratorEmail && pass.empty(); }
  bool is_service_account() const { return email.ends_with(kServiceAccountSuffix); }
  bool is_administrators_account() const {
    return is_service_account() && email.substr(0, email.find('@')) == kAdministratorAccount;
  }

  // As a policy names them.
  std::string Member() const {
    return (is_service_account() ? "serviceAccount:" : "user:") + email;
  }
};

}  // namespace tarn::access
