#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "base/batcher.h"
#include "catalog/draft.h"
#include "catalog/journal.h"
#include "catalog/publisher.h"

namespace tarn::catalog {

constexpr std::size_t kMaxTablesPerTransaction = 1000;

// Gives a second chance to a table's commit that conflicts.
class Rebaser {
 public:
  virtual ~Rebaser() = default;

  // A commit to take its place on `current`, which is `base` with any that came first in the batch.
  // Called under the table's lock, and again only if the last one that it gave has not landed.
  virtual std::optional<iceberg::TableCommit> Rebase(const Entry& base, const Metadata& current,
                                                     const iceberg::TableCommit& commit) = 0;
};

struct NamedCommit {
  EntryName name;
  Commit commit;
  Rebaser* rebaser = nullptr;
};

// The commit path: load, check, apply, write, swap. Thread-safe.
//
// Success means durable. A refusal means that the commit has not landed, now or earlier: one that
// has, and is sent again, succeeds without effect.
class Committer {
 public:
  Committer(const Backend& backend, Journal& journal, Entries& entries, Publisher& publisher)
      : backend_(backend), journal_(journal), entries_(entries), publisher_(publisher) {}

  // Commits to one entry queue and do not race. Those that wait together share one metadata file,
  // so the result may hold later commits too.
  Result<EntryPtr> CommitOne(const Call& call, const NamedCommit& change);

  // Commits what `build` makes of a table's current version. The table's other commits wait
  // meanwhile. If one at another server gets in first, `build` is called again. So the commit lands
  // on exactly that version, and needs no requirements.
  using Build = std::function<Result<iceberg::TableCommit>(const EntryPtr& current)>;
  Result<EntryPtr> CommitInTurn(const Call& call, const EntryName& name, const Build& build);

  // All of the commits, which are to tables, land or none does.
  Status CommitAll(const Call& call, std::span<const NamedCommit> changes);

  // The commits that are running or queued for one entry.
  std::size_t Pending(const Call& call, EntryKind kind, const EntryName& name) const;

 private:
  struct Job;

  Result<EntryPtr> Enqueue(const Call& call, const NamedCommit& change);
  void RunBatch(std::span<Job* const> jobs);
  Result<EntryPtr> PublishBatch(std::span<Job* const> jobs);

  Result<std::vector<EntryPtr>> Transact(const Call& call, std::span<const NamedCommit> changes);
  Result<std::vector<EntryPtr>> TransactOnce(const Call& call, std::span<const NamedCommit> changes,
                                             bool& lost);
  Result<Draft> Begin(const Call& call, const NamedCommit& change);
  Result<bool> Apply(Draft& draft, const Call& call, const NamedCommit& change) const;

  // Publishes the drafts that changed. `record` gets the file that each draft then stands at.
  template <class Record>
  Result<std::vector<EntryPtr>> Publish(const Call& call, std::span<Draft> drafts,
                                        const Record& record);

  const Backend& backend_;
  Journal& journal_;
  Entries& entries_;
  Publisher& publisher_;
  Batcher<Job> queues_{std::chrono::milliseconds(1)};
};

}  // namespace tarn::catalog
