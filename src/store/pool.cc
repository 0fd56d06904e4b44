#include "store/pool.h"

#include <algorithm>
#include <mutex>
#include <semaphore>
#include <utility>
#include <vector>

#include "base/batcher.h"
#include "base/metrics.h"
#include "base/on_exit.h"

namespace tarn::store {
namespace {

constexpr int kMaxReaders = 8;

const metrics::Histogram kStoreCommits("tarn_store_commit_seconds",
                                       "Time to commit to the store, with its sync",
                                       metrics::Histogram::Unit::kSeconds);
const metrics::Histogram kStoreBatches("tarn_store_batch_size",
                                       "Transactions that share one sync of the store",
                                       metrics::Histogram::Unit::kItems);

struct PendingWrite {
  const Store::Work& work;
  Status outcome = Fail(ErrorCode::kInternal, "The transaction was abandoned");
};

class PooledStore final : public Store {
 public:
  PooledStore(std::unique_ptr<Connection> writer, Connect connect_reader)
      : connect_reader_(std::move(connect_reader)), writer_(std::move(writer)) {}

  Status Transact(Mode mode, const Work& work) override {
    if (mode == Mode::kRead) return RunRead(work);
    PendingWrite write{.work = work};
    writes_.Join("", write, [this](std::span<PendingWrite* const> batch) { RunWrites(batch); });
    return write.outcome;
  }

 private:
  Status RunRead(const Work& work) {
    reader_slots_.acquire();
    const OnExit release([&] { reader_slots_.release(); });
    std::unique_ptr<Connection> reader = TARN_TRY(TakeReader());
    const OnExit give_back([&] {
      reader->Rollback();
      const std::scoped_lock lock(mutex_);
      idle_readers_.push_back(std::move(reader));
    });
    TARN_TRY(reader->Begin(Mode::kRead));
    return work(*reader);
  }

  Result<std::unique_ptr<Connection>> TakeReader() {
    if (const std::scoped_lock lock(mutex_); !idle_readers_.empty()) {
      std::unique_ptr<Connection> reader = std::move(idle_readers_.back());
      idle_readers_.pop_back();
      return reader;
    }
    return connect_reader_();
  }

  // No write learns its outcome before the commit, since even a refusal may rest on an earlier
  // write of the batch.
  void RunWrites(std::span<PendingWrite* const> batch) {
    const Result<std::vector<Status>> outcomes = CommitTogether(batch);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      batch[i]->outcome = outcomes ? (*outcomes)[i] : std::unexpected(outcomes.error());
    }
  }

  Result<std::vector<Status>> CommitTogether(std::span<PendingWrite* const> batch) {
    const OnExit rollback([&] { writer_->Rollback(); });
    TARN_TRY(writer_->Begin(Mode::kWrite));
    std::vector<Status> outcomes;
    for (const PendingWrite* write : batch) {
      // The first needs no savepoint, which copies each page that it changes.
      const bool first = outcomes.empty();
      if (!first) TARN_TRY(writer_->Execute("SAVEPOINT work"));
      const Status& outcome = outcomes.emplace_back(write->work(*writer_));
      if (!writer_->InTransaction()) {
        return Fail(ErrorCode::kIo, "{}", outcome ? "The store failed" : outcome.error().message);
      }
      if (!outcome) TARN_TRY(writer_->RunScript(first ? "ROLLBACK" : "ROLLBACK TO work"));
      if (!outcome && first) TARN_TRY(writer_->Begin(Mode::kWrite));
      if (!first) TARN_TRY(writer_->Execute("RELEASE work"));
    }
    if (std::ranges::none_of(outcomes, &Status::has_value)) return outcomes;
    // After a failed sync or a lost connection, the log may still hold the transaction.
    const Status committed = kStoreCommits.Time([&] { return writer_->Execute("COMMIT"); });
    if (!committed) return Fail(ErrorCode::kCommitUnknown, "{}", committed.error().message);
    kStoreBatches.Observe(static_cast<double>(batch.size()));
    return outcomes;
  }

  const Connect connect_reader_;
  const std::unique_ptr<Connection> writer_;  // Used by one batch at a time.
  Batcher<PendingWrite> writes_;

  std::counting_semaphore<kMaxReaders> reader_slots_{kMaxReaders};
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_readers_;
};

}  // namespace

std::unique_ptr<Store> Pool(std::unique_ptr<Connection> writer, Connect connect_reader) {
  return std::make_unique<PooledStore>(std::move(writer), std::move(connect_reader));
}

}  // namespace tarn::store
