#include <gmock/gmock.h>

#include "cli/server/certificate_keeper.h"
#include "cli/server/data_dir.h"
#include "support/fake_clock.h"
#include "support/files.h"
#include "support/matchers.h"

namespace tarn::cli {
namespace {

using std::chrono::days;

class OwnAuthority : public testing::Test {
 protected:
  CertificateKeeper Keep() {
    return {OwnCertificate(Must(OpenAuthority(temp_.path(), clock_.Now())), config_),
            [this](const http::Certificate& certificate) -> Status {
              if (disk_full_) return Fail(ErrorCode::kIo, "No space");
              installed_.push_back(certificate);
              return {};
            }};
  }

  TempDir temp_;
  const DataDir claim_ = Must(DataDir::Claim(temp_.path()));
  const ServeConfig config_{.data_dir = temp_.path()};
  FakeClock clock_;
  bool disk_full_ = false;
  std::vector<http::Certificate> installed_;
};

TEST_F(OwnAuthority, TheCertificateIsRenewedLongBeforeItExpires) {
  CertificateKeeper keeper = Keep();
  for (int day = 0; day < 365; ++day, clock_.Advance(days(1))) {
    ASSERT_THAT(keeper.Load(clock_.Now()), IsOk());
    ASSERT_GT(installed_.back().Expiry(), clock_.Now() + days(29));
  }
  EXPECT_EQ(installed_.size(), 7);
}

TEST_F(OwnAuthority, ACertificateThatCouldNotBeInstalledIsOfferedAgain) {
  CertificateKeeper keeper = Keep();
  disk_full_ = true;
  EXPECT_THAT(keeper.Load(clock_.Now()), FailsWith(ErrorCode::kIo, "No space"));
  disk_full_ = false;
  keeper.Reload(clock_.Now(), /*asked=*/false);
  EXPECT_EQ(installed_.size(), 1);
}

TEST_F(OwnAuthority, ADamagedAuthorityIsNamedAndNotReplaced) {
  const std::filesystem::path file = temp_.path() / "private/authority.pem";
  WriteFile(file, "damaged");
  EXPECT_THAT(OpenAuthority(temp_.path(), clock_.Now()),
              FailsWith(ErrorCode::kInvalidArgument, file.string()));
  EXPECT_EQ(ReadFile(file), "damaged");
}

}  // namespace
}  // namespace tarn::cli
