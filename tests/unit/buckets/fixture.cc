#include "fixture.h"

#include "store/projects.h"
#include "stores/open.h"

namespace tarn::buckets {

BucketFixture::BucketFixture()
    : faulty_(OpenTestStore(dir_.path() / "catalog.db")),
      authorizer_(Must(access::Authorizer::Open(store_))) {
  const auto insert = [&](store::Transaction& tx) {
    return InsertProject(tx, "home", clock_.Now());
  };
  EXPECT_THAT(store_.Write(insert), IsOk());
  Restart();
  Must(service().buckets().Create(admin_, {.name = "lake", .project = "home"}));
}

void BucketFixture::Restart() {
  runs_.push_back(std::make_unique<Service>(store_, clock_, *authorizer_, dir_.path() / "blobs"));
  EXPECT_THAT(service().Open(), IsOk());
}

ObjectWriter BucketFixture::Begin(NewObject object, std::string_view bytes) {
  ObjectWriter writer = Must(objects().Create(admin_, std::move(object)));
  EXPECT_THAT(writer.Append(bytes), IsOk());
  return writer;
}

ObjectRecord BucketFixture::Put(const std::string& name, std::string_view bytes) {
  return Must(Begin({.id = InLake(name)}, bytes).Finish());
}

Result<std::string> BucketFixture::Read(const std::string& name) {
  OpenObject object = TARN_TRY(objects().Open(admin_, {.id = InLake(name)}));
  std::string bytes(object.record.contents.size, '\0');
  TARN_TRY(object.reader.Read(0, bytes));
  return bytes;
}

void BucketFixture::Delete(const std::string& name) {
  EXPECT_THAT(objects().Delete(admin_, {.id = InLake(name)}), IsOk());
}

void BucketFixture::Grant(std::vector<access::Binding> bindings) {
  access::Policies policies(store_, clock_, *authorizer_);
  Must(policies.Set(admin_, service().buckets().LocatePolicy(admin_, "lake"),
                    {.bindings = std::move(bindings)}));
}

std::vector<std::filesystem::path> BucketFixture::BlobFiles() const {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(dir_.path())) {
    if (entry.is_regular_file() && entry.path().parent_path() != dir_.path())
      files.push_back(entry);
  }
  return files;
}

std::size_t BucketFixture::BlobsAfterSweep() {
  EXPECT_THAT(service().Sweep(), IsOk());
  return BlobFiles().size();
}

}  // namespace tarn::buckets
