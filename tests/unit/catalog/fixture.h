#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "access/audit_log.h"
#include "catalog/metastore.h"
#include "faults.h"
#include "support/fake_clock.h"
#include "support/files.h"
#include "support/matchers.h"

namespace tarn::catalog {

// A commit to a table of the namespace `shop`. The texts are the items of JSON arrays.
struct Edit {
  std::string table;
  std::string requirements;
  std::string updates;
};

Edit SetProperty(const std::string& table, std::string_view key, std::string_view value = "set");

// Adds snapshot `id` to the main branch, whose head must be `id - 1`, or none for the first.
Edit Append(const std::string& table, int id, std::string_view manifest_list = "/unread.avro");

// Completes a staged create.
Edit CreateByCommit(const std::string& table);

EntryName InShop(const std::string& table);
const iceberg::TableMetadata& TableOf(const EntryPtr& entry);

// Who sends a request, and under which idempotency key.
struct Sender {
  std::optional<std::string> key;
  access::Principal caller = access::Principal::Administrator();
};

constexpr std::chrono::days kChangeRetention{30};

// A whole catalog on SQLite and local disk, with the empty namespace `shop` in the project `lake`.
class CatalogFixture : public testing::Test {
 protected:
  using Paths = std::set<std::filesystem::path>;

  CatalogFixture();
  ~CatalogFixture() override;

  // Starts again from what is on disk, with the present `options_` and `cache_bytes_`.
  void Restart();

  // Calls with the same `request` are copies of each other.
  Call NewCall(std::string request = "", const Sender& sender = {}) const;

  Result<EntryPtr> Create(const std::string& table, std::optional<std::string> location = {},
                          Properties properties = {});
  Result<EntryPtr> Register(const std::string& table, const std::string& file);
  Result<EntryPtr> Load(const std::string& table);
  Status Rename(const std::string& from, const std::string& to, const Sender& sender = {});
  Status Drop(const std::string& table, Files files = Files::kKeep);

  Result<EntryPtr> Send(const Edit& edit, const Sender& sender = {});
  Status SendAll(const std::vector<Edit>& edits);

  // Queues the edits, all to one table, in order, and lets them run as one batch.
  std::vector<Result<EntryPtr>> SendTogether(const std::vector<Edit>& edits,
                                             const std::vector<Sender>& senders = {});

  // Replaces the policy of the project, or of a table of `shop`, with one binding.
  void Grant(const std::string& role, const std::string& member, const std::string& table = "");
  access::AuditLog OpenAuditLog() { return {*store_, clock_, *authorizer_, kChangeRetention}; }

  std::int64_t Version(const std::string& table) { return Must(Load(table))->record.version; }
  std::size_t LoggedChanges(std::string_view action);

  std::filesystem::path Warehouse() const { return options_.warehouses_dir / "lake"; }
  Paths FilesOnDisk() const;

  TempDir dir_;
  FakeClock clock_;
  FaultyFiles files_;
  RegistryOptions options_;
  std::size_t cache_bytes_ = kMiB;
  std::unique_ptr<FaultyStore> store_;
  std::unique_ptr<access::Authorizer> authorizer_;
  std::unique_ptr<Registry> registry_;
  std::unique_ptr<Metastore> metastore_;
};

}  // namespace tarn::catalog
