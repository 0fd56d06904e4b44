#include "backends.h"

#include <cstdlib>

#include "base/text.h"
#include "base/uuid.h"
#include "buckets/service.h"
#include "storage/cloud/clouds.h"
#include "storage/cloud_settings.h"
#include "storage/fence.h"
#include "storage/local_disk.h"
#include "store/projects.h"
#include "store/sqlite/sqlite_store.h"
#include "support/files.h"
#include "support/matchers.h"

namespace tarn::storage {
namespace {

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

class DiskUnderTest final : public StoreUnderTest {
 public:
  ObjectStore& store() override { return disk_; }
  Location At(std::string_view path) const override {
    return Must(Location::Parse((folder_.path() / path).native()));
  }

 private:
  TempDir folder_;
  LocalDisk disk_;
};

class BucketUnderTest final : public StoreUnderTest {
 public:
  BucketUnderTest() {
    Must(store_->Write(
        [](store::Transaction& tx) { return InsertProject(tx, "home", SystemClock().Now()); }));
    Must(service_.Open());
    Must(service_.buckets().Create(access::Principal::Administrator(),
                                   {.name = "lake", .project = "home"}));
  }

  ObjectStore& store() override { return service_.files(); }
  Location At(std::string_view path) const override {
    return Must(Location::Parse(fmt::format("gs://lake/{}", path)));
  }

 private:
  TempDir folder_;
  std::unique_ptr<store::Store> store_ = Must(store::sqlite::OpenStore(folder_.path() / "db"));
  std::unique_ptr<access::Authorizer> authorizer_ = Must(access::Authorizer::Open(*store_));
  buckets::Service service_{*store_, SystemClock(), *authorizer_, folder_.path() / "blobs"};
};

class CloudUnderTest final : public StoreUnderTest {
 public:
  ObjectStore& store() override { return clouds_; }
  Location At(std::string_view path) const override {
    return Must(fence_.Admit(fmt::format("{}/{}", root_, path)));
  }

 private:
  static std::shared_ptr<const Properties> GivenSettings() {
    Properties settings;
    const std::string lines = Variable("CONTRACT_SETTINGS");
    for (const std::string_view line : Split(lines, '\n')) {
      settings.emplace(line.substr(0, line.find('=')), line.substr(line.find('=') + 1));
    }
    return std::make_shared<const Properties>(Must(ChangeSettings({}, settings)));
  }

  TempDir folder_;
  std::string root_ = Variable("CONTRACT_ROOT") + "/" + NewUuid();
  std::shared_ptr<const Properties> settings_ = GivenSettings();
  Fence fence_ = Must(
      Fence::Make({&root_, 1}, folder_.path(), nullptr, {.gs_is_google = UsesGoogle(*settings_)}));
  Clouds clouds_{{.modules = {.folder = TARN_MODULES_DIR},
                  .cache_folder = folder_.path() / "cache",
                  .cache_bytes = 100 * kMiB,
                  .settings_of = [this](Tenant /*tenant*/) { return settings_; }}};
};

}  // namespace

std::vector<std::string> StoreKinds() {
  if (Variable("CONTRACT_ROOT").empty()) return {"disk", "buckets"};
  return {"cloud"};
}

std::unique_ptr<StoreUnderTest> OpenStoreUnderTest(std::string_view kind) {
  if (kind == "disk") return std::make_unique<DiskUnderTest>();
  if (kind == "buckets") return std::make_unique<BucketUnderTest>();
  return std::make_unique<CloudUnderTest>();
}

}  // namespace tarn::storage
