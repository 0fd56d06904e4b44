#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "storage/object_store.h"

namespace tarn::storage {

// An empty folder in one kind of store.
class StoreUnderTest {
 public:
  virtual ~StoreUnderTest() = default;
  virtual ObjectStore& store() = 0;
  virtual Location At(std::string_view path) const = 0;
};

// `disk` and `buckets`; or only `cloud`, if the variable CONTRACT_ROOT names a location in one.
// CONTRACT_SETTINGS then has a line KEY=VALUE for each storage setting.
std::vector<std::string> StoreKinds();

std::unique_ptr<StoreUnderTest> OpenStoreUnderTest(std::string_view kind);

}  // namespace tarn::storage
