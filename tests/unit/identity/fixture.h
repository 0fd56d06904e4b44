#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <boost/json/object.hpp>
#include <gtest/gtest.h>

#include "access/identity/identity.h"
#include "support/fake_clock.h"
#include "support/files.h"
#include "support/matchers.h"

namespace tarn::access {

// Signs with RS256 whatever the header says, and without the library that the server verifies with.
std::string SignedWith(const std::string& private_pem, const boost::json::object& header,
                       const boost::json::object& claims);

std::string Base64Url(std::string_view bytes);

// The public half as a JSON Web Key.
boost::json::object JwkOf(const std::string& private_pem, std::string_view id);

// An Identity on a real store that has the projects `shop` and `other`.
class IdentityFixture : public testing::Test {
 protected:
  IdentityFixture();

  // As after a restart, with the options as they now are.
  void Reopen();

  std::int64_t SecondsFromNow(std::int64_t seconds) const {
    return ToMillis(clock_.Now()) / 1000 + seconds;
  }

  // The caller's name, or `401`.
  std::string Who(std::string_view token);

  const Principal admin_ = Principal::Administrator();
  TempDir dir_;
  FakeClock clock_;
  IdentityOptions options_;
  std::unique_ptr<store::Store> store_;
  std::unique_ptr<Authorizer> authorizer_;
  std::unique_ptr<Identity> identity_;
};

}  // namespace tarn::access
