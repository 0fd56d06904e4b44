#include "catalog/journal.h"

#include "store/changes.h"

namespace tarn::catalog {
namespace {

Result<std::optional<std::string>> LandedDetail(store::Transaction& tx, const Call& call) {
  const auto change = TARN_TRY(store::FindChange(tx, call.fingerprint));
  if (!change || change->principal != call.caller.email) return std::nullopt;
  return change->detail;
}

}  // namespace

std::string ActionOn(EntryKind kind, std::string_view verb) {
  return fmt::format("{}.{}", kind == EntryKind::kTable ? "table" : "view", verb);
}

Status Journal::Log(store::Transaction& tx, const Call& call, const Change& change) const {
  return store::AppendChange(
      tx, {.at = backend_.clock.Now(),
           .principal = call.caller.email,
           .project = call.catalog->project,
           .action = change.action,
           .resource = call.catalog->Prefix() + "/" + change.name,
           .detail = change.detail,
           .fingerprint = change.unique ? std::optional(call.fingerprint) : std::nullopt});
}

Status Journal::KeepReceipt(store::Transaction& tx, const Call& call, std::string_view body) const {
  return Keep(tx, call, std::nullopt, body);
}

Result<std::optional<std::string>> Journal::FindLanded(const Call& call) const {
  return backend_.store.Read([&](store::Transaction& tx) { return LandedDetail(tx, call); });
}

Status Journal::RequireNew(store::Transaction& tx, const Call& call) {
  if (!TARN_TRY(LandedDetail(tx, call))) return {};
  return Fail(ErrorCode::kCommitConflict, "This request has landed before");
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

// A refusal that cannot be kept becomes a fault: a delayed copy of the request might otherwise
// succeed after the client has cleaned up.
Status Journal::KeepRefusal(const Call& call, const Error& error) const {
  // A denial is not final, since a grant changes it, and must not let a stranger fill the store.
  if (!IsRefusal(error.code) || error.code == ErrorCode::kForbidden) return {};
  return backend_.store.Write(
      [&](store::Transaction& tx) { return Keep(tx, call, error.code, error.message); });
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
