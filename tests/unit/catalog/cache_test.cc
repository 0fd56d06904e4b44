#include "catalog/entry_cache.h"
#include "support/matchers.h"

namespace tarn::catalog {
namespace {

class CacheNewsTest : public testing::Test {
 protected:
  void Put(const std::string& key, std::int64_t version, EntryCache::Moment since) {
    const auto entry = std::make_shared<const Entry>(
        store::EntryRecord{.id = kId, .version = version}, access::Scope(),
        Must(Location::Parse("/m.json")), iceberg::TableMetadata(), Share("{}"));
    cache_.Set({{.key = key, .entry = entry}}, since);
  }

  void Hear(std::int64_t version, store::EntryId id = kId, std::size_t times = 1) {
    cache_.Follow({.entries = std::vector<store::News::Entry>(times, {id, version})});
  }

  static constexpr store::EntryId kId{1};
  EntryCache cache_{kMiB};
};

TEST_F(CacheNewsTest, ForgetsOnlyEarlierVersionsUnderEveryName) {
  Put("old name", 1, cache_.Now());
  Put("new name", 2, cache_.Now());
  Hear(2);
  EXPECT_FALSE(cache_.Find("old name"));
  EXPECT_TRUE(cache_.Find("new name"));
  cache_.Follow({.incomplete = true});
  EXPECT_FALSE(cache_.Find("new name"));
}

TEST_F(CacheNewsTest, TakesNoVersionThatWasOvertakenOnItsWayIn) {
  const EntryCache::Moment since = cache_.Now();
  Hear(2);
  Put("t", 1, since);
  EXPECT_FALSE(cache_.Find("t"));
  Put("t", 2, since);
  EXPECT_TRUE(cache_.Find("t"));
}

TEST_F(CacheNewsTest, TakesNoVersionFromBeforeWhatItRemembers) {
  const EntryCache::Moment since = cache_.Now();
  Hear(2);
  Hear(1, store::EntryId{2}, 10'000);
  Put("t", 1, since);
  EXPECT_FALSE(cache_.Find("t"));
}

}  // namespace
}  // namespace tarn::catalog
