#include "server.h"

#include <atomic>
#include <utility>

#include "interception.h"
#include "storage/local_disk.h"
#include "store/sqlite/sqlite_store.h"
#include "support/matchers.h"
#include "support/threads.h"

namespace tarn::simulation {

// The real local disk, whose faults come from beneath it, and an object store across a network.
class Server::UnsureFiles final : public storage::ObjectStore {
 public:
  UnsureFiles(Faults& faults, Lake& lake) : faults_(faults), lake_(lake) {}

  Result<std::string> Read(const Location& location, std::size_t max_bytes) override {
    if (location.is_local()) return disk_.Read(location, max_bytes);
    TARN_TRY(Request("get object", location, [] {}));
    if (auto bytes = lake_.Get(location.uri())) return *std::move(bytes);
    return Fail(ErrorCode::kNotFound, "{}", location.uri());
  }

  Status Create(const Location& location, std::string_view bytes) override {
    if (location.is_local()) return disk_.Create(location, bytes);
    if (lake_.Get(location.uri())) return Fail(ErrorCode::kAlreadyExists, "{}", location.uri());
    return Request("put object", location, [&] { lake_.Put(location.uri(), bytes); });
  }

  Result<storage::Syncs> BeginCreate(const Location& location, std::string_view bytes) override {
    if (location.is_local()) return disk_.BeginCreate(location, bytes);
    return ObjectStore::BeginCreate(location, bytes);
  }

  Status MakeDurable(const Location& location) override {
    return location.is_local() ? disk_.MakeDurable(location) : Status();
  }

  Status Remove(const Location& location) override {
    if (location.is_local()) return disk_.Remove(location);
    return Request("delete object", location, [&] { lake_.Delete(location.uri()); });
  }

  Result<bool> Exists(const Location& location) override {
    if (location.is_local()) return disk_.Exists(location);
    TARN_TRY(Request("head object", location, [] {}));
    return lake_.Get(location.uri()).has_value();
  }

  bool KnownToExist(const Location& /*location*/) override { return false; }

  Status CreateInPieces(const Location& /*location*/, const storage::Pieces& /*next*/) override {
    return Fail(ErrorCode::kInternal, "The commit path writes whole files");
  }
  Result<storage::HeldPath> LocalPath(const Location& /*location*/) override {
    return Fail(ErrorCode::kInternal, "The commit path hands no file to another process");
  }

 private:
  template <class Effect>
  Status Request(std::string_view kind, const Location& location, const Effect& effect) {
    const Fate fate = faults_.At(kind, location.uri());
    if (fate.happens) effect();
    return fate.succeeds ? Status() : Fail(ErrorCode::kIo, "simulated");
  }

  // Some syncs are done at once. The rest are late, and happen only when they are waited for.
  std::future<Status> Sync(const std::function<Status()>& sync) {
    std::future<Status> outcome = std::async(std::launch::deferred, sync);
    if (++syncs_ % 7 != 0) outcome.wait();
    return outcome;
  }

  Faults& faults_;
  Lake& lake_;
  int syncs_ = 0;
  storage::LocalDisk disk_{std::bind_front(&UnsureFiles::Sync, this)};
};

// The real store, as if across a network: the answer to a commit may not come, landed or not.
class Server::UnsureStore final : public store::Store {
 public:
  UnsureStore(Faults& faults, std::unique_ptr<store::Store> store)
      : faults_(faults), store_(std::move(store)) {}

  Status Transact(Mode mode, const Work& work) override {
    ++begun_;
    if (!faults_.At("begin").succeeds) return Fail(ErrorCode::kIo, "simulated");
    if (mode == Mode::kRead) return store_->Transact(mode, work);
    const auto unknown = Fail(ErrorCode::kCommitUnknown, "simulated");
    Fate fate;
    TARN_TRY(store_->Transact(mode, [&](store::Transaction& tx) -> Status {
      TARN_TRY(work(tx));
      fate = faults_.At("commit");
      return fate.happens ? Status() : unknown;
    }));
    return fate.succeeds ? Status() : unknown;
  }

  int begun() const { return begun_; }

 private:
  Faults& faults_;
  std::unique_ptr<store::Store> store_;
  std::atomic<int> begun_ = 0;
};

Server::Server(Faults& faults, Lake& lake)
    : faults_(faults), files_(std::make_unique<UnsureFiles>(faults, lake)) {}

Server::~Server() = default;

Status Server::Start(const std::filesystem::path& root, const Clock& clock,
                     std::size_t cache_bytes) {
  auto sqlite = TARN_TRY(store::sqlite::OpenStore(root / kPrivateFolder / "catalog.db"));
  store_ = std::make_unique<UnsureStore>(faults_, std::move(sqlite));
  authorizer_ = TARN_TRY(access::Authorizer::Open(*store_));
  registry_.emplace(
      *store_, clock, *authorizer_,
      catalog::RegistryOptions{.default_project = "lake",
                               .warehouses_dir = root / "warehouse",
                               .private_dir = root / kPrivateFolder,
                               .project_of_bucket = [](auto /*bucket*/) { return "lake"; }});
  TARN_TRY(registry_->Open());
  const int before = store_->begun();
  metastore_.emplace(catalog::Backend{.store = *store_,
                                      .files = *files_,
                                      .clock = clock,
                                      .registry = *registry_,
                                      .authorizer = *authorizer_},
                     cache_bytes);
  // Asked any sooner, the janitor would make one round or two, as the scheduler pleased.
  Await([&] { return store_->begun() > before; });
  metastore_->janitor().RunNow();
  return {};
}

catalog::Call Server::NewCall() const {
  return {.catalog = Must(registry_->Find("lake")), .caller = access::Principal::Administrator()};
}

}  // namespace tarn::simulation
