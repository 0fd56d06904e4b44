#include "store/postgres/postgres_store.h"

#include <atomic>
#include <utility>

#include <sys/utsname.h>

#include "base/log.h"
#include "store/pool.h"
#include "store/postgres/notices.h"
#include "store/postgres/schema.h"
#include "store/sqlite/migrations.h"

namespace tarn::store::postgres {
namespace {

class PostgresStore final : public Store, private Peers {
 public:
  PostgresStore(std::unique_ptr<Store> pool, NoticeReader notices, MembershipOptions options)
      : pool_(std::move(pool)),
        notices_(std::move(notices)),
        membership_(*pool_, std::move(options)) {}

  // Memory is filled after this, so nothing earlier is news.
  Status Join() {
    TARN_TRY(notices_.Next());
    return membership_.Join();
  }

  Status Transact(Mode mode, const Work& work) override {
    Status done = pool_->Transact(mode, work);
    if (!done && !IsRefusal(done.error().code)) faulted_ = true;
    return done;
  }

  Peers& peers() override { return *this; }

 private:
  bool shared() const override { return true; }
  std::string self() const override { return membership_.self(); }
  Result<std::unique_ptr<Lease>> TryLease(const std::string& name) override {
    return membership_.TryLease(name);
  }
  Status TakeRole(const std::string& role) override { return membership_.TakeRole(role); }
  Result<bool> HasRole(const std::string& role) override { return membership_.HasRole(role); }

  Result<News> Poll() override {
    News news = TARN_TRY(notices_.Next());
    // A server that fails to read rights or accounts again shuts their holders out.
    if (faulted_.exchange(false)) news.DoubtSettings();
    return news;
  }

  const std::unique_ptr<Store> pool_;
  NoticeReader notices_;
  Membership membership_;
  std::atomic<bool> faulted_ = false;
};

}  // namespace

Result<std::unique_ptr<Store>> OpenStore(const std::string& url, MembershipOptions options) {
  std::unique_ptr<Connection> writer = TARN_TRY(Connection::Open(url));
  TARN_TRY(Migrate(*writer, sqlite::Migrations()));
  if (TARN_TRY(writer->Any("SELECT 1 WHERE current_setting('fsync') = 'off'"))) {
    LogWarning("PostgreSQL runs with fsync = off: a power cut can lose acknowledged commits");
  }
  NoticeReader notices(TARN_TRY(Connection::Open(url)));
  auto store = std::make_unique<PostgresStore>(
      Pool(std::move(writer), [url] { return Connection::Open(url); }), std::move(notices),
      std::move(options));
  TARN_TRY(store->Join());
  return store;
}

Result<std::unique_ptr<Store>> OpenStore(const std::string& url,
                                         const std::filesystem::path& data_dir) {
  utsname machine{};
  uname(&machine);
  return OpenStore(
      url, MembershipOptions{.home = fmt::format("{}:{}", machine.nodename, data_dir.native())});
}

}  // namespace tarn::store::postgres
