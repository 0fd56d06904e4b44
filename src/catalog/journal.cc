#include "catalog/journal.h"

#include "catalog/resolve.h"
#include "store/changes.h"

namespace tarn::catalog {
namespace {

Result<std::optional<std::string>> LandedDetail(store::Transaction& tx, const Call& call) {
  const auto change = TARN_TRY(store::FindChange(tx, call.fingerprint));
  if (!change || change->principal != call.caller.email) return std::nullopt;
  return change->detail;
}

store::ChangeSubject SubjectOf(const EntryName& name, access::Scope scope) {
  return {name.space, name.name, std::move(scope.namespaces), scope.entry};
}

Result<std::vector<store::ChangeSubject>> SubjectsOf(const Change& change,
                                                     const Resolver& resolver) {
  if (const auto* space = std::get_if<NamespaceName>(&change.name)) {
    NamespacePath path = TARN_TRY(resolver.Trace(*space));
    return std::vector<store::ChangeSubject>{
        {.space = *space, .namespace_ids = std::move(path.scope.namespaces)}};
  }
  const auto& name = std::get<EntryName>(change.name);
  std::vector<store::ChangeSubject> subjects;
  subjects.push_back(
      SubjectOf(name, change.scope ? *change.scope : TARN_TRY(resolver.Trace(name)).scope()));
  if (const auto& to = change.new_name)
    subjects.push_back(SubjectOf(*to, TARN_TRY(resolver.Trace(*to)).scope()));
  return subjects;
}

}  // namespace

std::string ActionOn(EntryKind kind, std::string_view verb) {
  return fmt::format("{}.{}", kind == EntryKind::kTable ? "table" : "view", verb);
}

Status Journal::Log(store::Transaction& tx, const Call& call, const Change& change) const {
  auto subjects = TARN_TRY(SubjectsOf(change, Resolver(backend_, tx, call)));
  const std::string name = std::visit([](const auto& each) { return Display(each); }, change.name);
  return store::AppendChange(
      tx, {.at = backend_.clock.Now(),
           .principal = call.caller.email,
           .project = call.catalog->project,
           .action = change.action,
           .resource = call.catalog->Prefix() + "/" + name,
           .detail = change.detail,
           .fingerprint = change.unique ? std::optional(call.fingerprint) : std::nullopt,
           .subjects = std::move(subjects)});
}

Status Journal::KeepReceipt(store::Transaction& tx, const Call& call, std::string_view body) const {
  return Keep(tx, call, std::nullopt, body);
}

Result<std::optional<std::string>> Journal::FindLanded(const Call& call) const {
  return backend_.store.Read([&](store::Transaction& tx) { return LandedDetail(tx, call); });
}

Status Journal::RequireNew(store::Transaction& tx, const Call& call) {
  if (!TARN_TRY(LandedDetail(tx, call))) return {};
  return Fail(ErrorCode::kAlreadyExists, "This request has landed before");
}

Result<std::optional<store::ReceiptRecord>> Journal::FindReceipt(const Call& call,
                                                                 std::string_view key) const {
  auto receipt = TARN_TRY(backend_.store.Read(
      [&](store::Transaction& tx) { return store::FindReceipt(tx, call.caller.email, key); }));
  if (receipt && receipt->fingerprint != call.fingerprint) {
    return Fail(ErrorCode::kContradictory, "Idempotency key {} was used for another request", key);
  }
  return receipt;
}

// Keeps a refusal, or gives the receipt of a copy that another server has answered meanwhile. A
// refusal that cannot be kept becomes a fault: a delayed copy of the request might otherwise
// succeed after the client has cleaned up.
Result<std::optional<store::ReceiptRecord>> Journal::Conclude(const Call& call,
                                                              std::string_view key,
                                                              const Error& error) const {
  // A denial is not final, since a grant changes it, and must not let a stranger fill the store.
  if (error.code == ErrorCode::kForbidden || error.code == ErrorCode::kCommitUnknown)
    return std::nullopt;
  const Status kept = !IsRefusal(error.code) ? std::unexpected(error)
                                             : backend_.store.Write([&](store::Transaction& tx) {
                                                 return Keep(tx, call, error.code, error.message);
                                               });
  if (kept) return std::nullopt;
  auto receipt = FindReceipt(call, key).value_or(std::nullopt);
  if (!receipt) return std::unexpected(kept.error());
  return receipt;
}

Status Journal::Keep(store::Transaction& tx, const Call& call, std::optional<ErrorCode> refusal,
                     std::string_view body) const {
  if (!call.idempotency_key) return {};
  return store::InsertReceipt(
      tx, call.caller.email, *call.idempotency_key,
      {.fingerprint = call.fingerprint, .refusal = refusal, .body = std::string(body)},
      backend_.clock.Now());
}

}  // namespace tarn::catalog
