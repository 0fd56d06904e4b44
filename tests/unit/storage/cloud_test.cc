#include "storage/cloud_location.h"
#include "storage/cloud_settings.h"
#include "storage/fence.h"
#include "support/matchers.h"

namespace tarn::storage {
namespace {

Fence CloudFence(bool gs_is_google) {
  const std::vector<std::string> roots = {"s3a://lake/w", "gs://lake/w",
                                          "wasbs://lake@acct.blob.core.windows.net/w"};
  return Must(Fence::Make(roots, "/private",
                          [](std::string_view bucket) { return bucket == "own"; },
                          {.tenant = Tenant{7}, .gs_is_google = gs_is_google}));
}

TEST(CloudFence, GivesEachFileOneNameAndItsTenant) {
  const std::map<std::string, std::vector<std::string>> spellings = {
      {"s3://lake", {"s3://lake", "S3A://lake", "s3n://lake"}},
      {"gcs://lake", {"gs://lake", "gcs://lake"}},
      {"abfss://lake@acct.dfs.core.windows.net",
       {"abfs://lake@acct.dfs.core.windows.net", "abfss://lake@ACCT.blob.core.windows.net",
        "wasb://lake@acct.blob.core.windows.net", "wasbs://lake@acct.blob.core.windows.net"}}};
  const Fence fence = CloudFence(true);
  for (const auto& [real, origins] : spellings) {
    for (const std::string& origin : origins) {
      const Location file = Must(fence.Admit(origin + "/w/a/"));
      EXPECT_EQ(file.uri(), real + "/w/a");
      EXPECT_EQ(file.tenant(), Tenant{7});
      EXPECT_EQ(ObjectOf(file).bucket, "lake");
      EXPECT_EQ(ObjectOf(file).key, "w/a");
      EXPECT_THAT(fence.Admit(origin + "/wa"), FailsWith(ErrorCode::kForbidden));
      EXPECT_THAT(fence.Admit(origin + "/w//a"), FailsWith(ErrorCode::kInvalidArgument));
    }
  }
  EXPECT_THAT(fence.Admit("abfss://lake@other.dfs.core.windows.net/w/a"),
              FailsWith(ErrorCode::kForbidden));
}

TEST(CloudFence, GsIsGooglesOrBuiltInButNeverBoth) {
  EXPECT_EQ(CloudOf(Must(CloudFence(false).Admit("gs://lake/w/a"))), std::nullopt);
  EXPECT_THAT(CloudFence(false).Admit("gcs://lake/w/a"),
              FailsWith(ErrorCode::kInvalidArgument, "gcs.provider"));
  EXPECT_THAT(CloudFence(false).Admit("gs://own/a"), IsOk());
  EXPECT_THAT(CloudFence(true).Admit("gs://own/a"), FailsWith(ErrorCode::kForbidden));
}

TEST(CloudFence, RefusesNamesThatACloudWouldReadOtherwise) {
  const std::string azure = "abfss://lake@acct.dfs.core.windows.net/w/";
  for (const std::string& uri : std::vector<std::string>{
           azure + "a\\..\\b", azure + "a./b", azure + "a.", "abfss://lake/w", "s3://Lake/w",
           "abfss://lake@acct.dfs.core.windows.net:443/w", "s3://lake/w/" + std::string(1023, 'x'),
           "s3a://key:hunter2@lake/w"}) {
    const Result<Location> admitted = CloudFence(true).Admit(uri);
    ASSERT_THAT(admitted, FailsWith(ErrorCode::kInvalidArgument)) << uri;
    EXPECT_FALSE(admitted.error().message.contains("hunter2"));
  }
}

TEST(CloudSettings, ChangesKeepOtherKeysAndRemoveEmptyOnes) {
  const Properties before = {{"client.region", "a"}, {"storage.retries", "1"}};
  EXPECT_EQ(ChangeSettings(before, {{"client.region", ""}, {"s3.endpoint", "http://h:1"}}),
            (Properties{{"s3.endpoint", "http://h:1"}, {"storage.retries", "1"}}));
}

TEST(CloudSettings, RefusalsNameTheKeyAndNoValue) {
  const std::vector<std::pair<Properties, std::string>> cases = {
      {{{"s3.secret", "hunter2"}}, "Unknown storage setting s3.secret;"},
      {{{"hunter2", ""}}, "Unknown storage setting;"},
      {{{"s3.endpoint", "https://me:hunter2@host"}}, "s3.endpoint must be"},
      {{{"s3.endpoint", "hunter2:9000"}}, "s3.endpoint must be"},
      {{{"storage.retries", "11"}}, "from 0 to 10"},
      {{{"s3.secret-access-key", "hunter2"}}, "needs s3.access-key-id"},
      {{{"s3.secret-access-key", "hunter2\r\nHost: x"}}, "one line"},
      {{{"s3.secret-access-key", "(hidden)"}}, "placeholder"},
      {{{"gcs.credentials-json", "hunter2"}}, "needs gcs.provider"}};
  for (const auto& [changes, cause] : cases) {
    const Result<Properties> changed = ChangeSettings({}, changes);
    ASSERT_THAT(changed, FailsWith(ErrorCode::kInvalidArgument, cause));
    EXPECT_FALSE(changed.error().message.contains("hunter2"));
  }
}

TEST(CloudSettings, AKeyFromANewerServerCountsAsSecret) {
  EXPECT_EQ(ShownSettings({{"s3.new", "x"}}), (Properties{{"s3.new", "(hidden)"}}));
  EXPECT_EQ(ClientSettings({{"s3.new", "x"}}), Properties());
}

}  // namespace
}  // namespace tarn::storage
