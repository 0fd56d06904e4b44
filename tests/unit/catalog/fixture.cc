#include "fixture.h"

#include <latch>
#include <thread>

#include "base/json/parse.h"
#include "base/uuid.h"
#include "iceberg/json/requests.h"
#include "stores/open.h"
#include "support/threads.h"

namespace tarn::catalog {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSchema =
    R"({"type":"struct","fields":[{"id":1,"name":"id","type":"long","required":true}]})";

template <class T>
T Parse(Result<T> (*parse)(JsonObject), std::string_view text) {
  const boost::json::value json = Must(ParseJson(text));
  return Must(parse(JsonObject(json.as_object())));
}

std::string TextOf(const Edit& edit) {
  return fmt::format(R"({{"table":"{}","requirements":[{}],"updates":[{}]}})", edit.table,
                     edit.requirements, edit.updates);
}

NamedCommit CommitOf(const Edit& edit) {
  return {.name = InShop(edit.table), .commit = Parse(&iceberg::ParseTableCommit, TextOf(edit))};
}

}  // namespace

Edit SetProperty(const std::string& table, std::string_view key, std::string_view value) {
  return {.table = table,
          .updates =
              fmt::format(R"({{"action":"set-properties","updates":{{"{}":"{}"}}}})", key, value)};
}

Edit Append(const std::string& table, int id, std::string_view manifest_list) {
  constexpr std::string_view kRequirement =
      R"({{"type":"assert-ref-snapshot-id","ref":"main","snapshot-id":{}}})";
  constexpr std::string_view kUpdates = R"(
      {{"action":"add-snapshot","snapshot":{{"snapshot-id":{0},"sequence-number":{0},
        "timestamp-ms":{1},"manifest-list":"{2}","summary":{{"operation":"append"}}}}}},
      {{"action":"set-snapshot-ref","ref-name":"main","type":"branch","snapshot-id":{0}}})";
  return {.table = table,
          .requirements = fmt::format(kRequirement, id == 1 ? "null" : std::to_string(id - 1)),
          .updates = fmt::format(kUpdates, id, ToMillis(FakeClock().Now()), manifest_list)};
}

Edit CreateByCommit(const std::string& table) {
  constexpr std::string_view kUpdates = R"(
      {{"action":"assign-uuid","uuid":"{}"}},
      {{"action":"add-schema","schema":{}}},
      {{"action":"set-current-schema","schema-id":-1}},
      {{"action":"add-spec","spec":{{"spec-id":0,"fields":[]}}}},
      {{"action":"set-default-spec","spec-id":-1}},
      {{"action":"add-sort-order","sort-order":{{"order-id":0,"fields":[]}}}},
      {{"action":"set-default-sort-order","sort-order-id":-1}})";
  return {.table = table,
          .requirements = R"({"type":"assert-create"})",
          .updates = fmt::format(kUpdates, NewUuid(), kSchema)};
}

EntryName InShop(const std::string& table) { return {.space = {"shop"}, .name = table}; }

const iceberg::TableMetadata& TableOf(const EntryPtr& entry) {
  return std::get<iceberg::TableMetadata>(entry->metadata);
}

CatalogFixture::CatalogFixture()
    : options_{.default_project = "lake",
               .warehouses_dir = dir_.path() / "warehouse",
               .private_dir = dir_.path() / "private"} {
  fs::create_directory(options_.private_dir);
  Restart();
  Must(metastore_->namespaces().Create(NewCall(), {"shop"}, {}));
}

CatalogFixture::~CatalogFixture() = default;

void CatalogFixture::Restart() {
  metastore_.reset();
  registry_.reset();
  authorizer_.reset();
  store_.reset();
  store_ = std::make_unique<FaultyStore>(OpenTestStore(options_.private_dir / "catalog.db"));
  authorizer_ = Must(access::Authorizer::Open(*store_));
  registry_ = std::make_unique<Registry>(*store_, clock_, *authorizer_, options_);
  Must(registry_->Open());
  metastore_ = std::make_unique<Metastore>(Backend{.store = *store_,
                                                   .files = files_,
                                                   .clock = clock_,
                                                   .registry = *registry_,
                                                   .authorizer = *authorizer_},
                                           cache_bytes_);
  // Its first round must be over, or it could meet a fault that is meant for the test.
  metastore_->janitor().RunNow();
}

Call CatalogFixture::NewCall(std::string request, const Sender& sender) const {
  return {.catalog = Must(registry_->Find("lake")),
          .caller = sender.caller,
          .fingerprint = std::move(request),
          .idempotency_key = sender.key};
}

Result<EntryPtr> CatalogFixture::Create(const std::string& table,
                                        std::optional<std::string> location,
                                        Properties properties) {
  auto definition =
      Parse(&iceberg::ParseTableDefinition, fmt::format(R"({{"schema":{}}})", kSchema));
  definition.properties = std::move(properties);
  return metastore_->creator().Create(NewCall(), {.name = InShop(table),
                                                  .location = std::move(location),
                                                  .definition = std::move(definition)});
}

Result<EntryPtr> CatalogFixture::Register(const std::string& table, const std::string& file) {
  return metastore_->creator().Register(
      NewCall(), {.kind = EntryKind::kTable, .name = InShop(table), .file = file});
}

Result<EntryPtr> CatalogFixture::Load(const std::string& table) {
  return metastore_->entries().Load(NewCall(), EntryKind::kTable, InShop(table));
}

Status CatalogFixture::Rename(const std::string& from, const std::string& to,
                              const Sender& sender) {
  return metastore_->remover().Rename(NewCall(from + " to " + to, sender), EntryKind::kTable,
                                      InShop(from), InShop(to));
}

Status CatalogFixture::Drop(const std::string& table, Files files) {
  return metastore_->remover().Drop(NewCall(), EntryKind::kTable, InShop(table), files);
}

Result<EntryPtr> CatalogFixture::Send(const Edit& edit, const Sender& sender) {
  return metastore_->committer().CommitOne(NewCall(TextOf(edit), sender), CommitOf(edit));
}

Status CatalogFixture::SendAll(const std::vector<Edit>& edits) {
  std::string request;
  std::vector<NamedCommit> commits;
  for (const Edit& edit : edits) {
    request += TextOf(edit);
    commits.push_back(CommitOf(edit));
  }
  return metastore_->committer().CommitAll(NewCall(request), commits);
}

// A commit that is held at its file heads the queue. It then fails, so as to leave no trace.
std::vector<Result<EntryPtr>> CatalogFixture::SendTogether(const std::vector<Edit>& edits,
                                                           const std::vector<Sender>& senders) {
  std::latch gate(1);
  bool first = true;
  files_.before_create = [&](const Location& /*file*/) -> Status {
    if (!std::exchange(first, false)) return {};
    gate.wait();
    return Fail(ErrorCode::kIo, "injected");
  };
  const std::string& table = edits.front().table;
  std::vector<Result<EntryPtr>> results(edits.size());
  std::vector<std::jthread> threads;
  const auto enqueue = [&](auto send) {
    threads.emplace_back(send);
    Await([&] {
      return metastore_->committer().Pending(NewCall(), EntryKind::kTable, InShop(table)) ==
             threads.size();
    });
  };
  enqueue([&] { EXPECT_THAT(Send(SetProperty(table, "held")), FailsWith(ErrorCode::kIo)); });
  for (std::size_t i = 0; i < edits.size(); ++i) {
    enqueue([&, i] { results[i] = Send(edits[i], senders.empty() ? Sender() : senders[i]); });
  }
  gate.count_down();
  threads.clear();
  files_.before_create = nullptr;
  return results;
}

void CatalogFixture::Grant(const std::string& role, const std::string& member,
                           const std::string& table) {
  access::Policies policies(*store_, clock_, *authorizer_);
  const Call call = NewCall();
  const auto locate = table.empty()
                          ? policies.Project(call.caller, "lake")
                          : metastore_->LocatePolicy(call, EntryKind::kTable, InShop(table));
  Must(policies.Set(call.caller, locate, {.bindings = {{role, {member}}}}));
}

std::size_t CatalogFixture::LoggedChanges(std::string_view action) {
  const auto list = [&](store::Transaction& tx) {
    return tx.All(store::FirstText, "SELECT resource FROM changes WHERE action = ?1", action);
  };
  return Must(store_->Read(list)).size();
}

CatalogFixture::Paths CatalogFixture::FilesOnDisk() const {
  Paths paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(dir_.path())) {
    if (entry.is_regular_file() && entry.path().parent_path() != options_.private_dir) {
      paths.insert(entry.path());
    }
  }
  return paths;
}

}  // namespace tarn::catalog
