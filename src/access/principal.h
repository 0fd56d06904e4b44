#pragma once

#include <string>
#include <string_view>

namespace tarn::access {

// Whoever can read the data directory's private folder.
constexpr std::string_view kAdministratorEmail = "admin@tarn.internal";

// Who is calling.
struct Principal {
  std::string email;

  static Principal Administrator() { return {.email = std::string(kAdministratorEmail)}; }
  bool is_administrator() const { return email == kAdministratorEmail; }
};

}  // namespace tarn::access
