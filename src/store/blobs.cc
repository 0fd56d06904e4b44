#include "store/blobs.h"

namespace tarn::store {

Status ReserveBlob(Transaction& tx, std::string_view id, std::string_view run) {
  return tx.Execute("INSERT INTO loose_blobs (id, run) VALUES (?1, ?2)", id, run);
}

Status ClaimBlob(Transaction& tx, std::string_view id, std::string_view run) {
  if (TARN_TRY(tx.Count("DELETE FROM loose_blobs WHERE id = ?1 AND run = ?2", id, run)) == 1) {
    return {};
  }
  return Fail(ErrorCode::kIo, "Blob {} is no longer reserved", id);
}

Status ReleaseBlob(Transaction& tx, std::string_view id) {
  return tx.Execute(
      "INSERT INTO loose_blobs (id, run) SELECT ?1, '' "
      "WHERE NOT EXISTS (SELECT 1 FROM objects WHERE blob = ?1)",
      id);
}

Result<std::vector<std::string>> ListGarbage(Transaction& tx,
                                             std::optional<std::string_view> only_run,
                                             std::string_view after, std::int64_t limit) {
  return tx.All(
      FirstText,
      "SELECT id FROM loose_blobs WHERE (run = '' OR run <> ?1) AND id > ?2 ORDER BY id LIMIT ?3",
      only_run, after, limit);
}

Status ForgetBlob(Transaction& tx, std::string_view id) {
  return tx.Execute("DELETE FROM loose_blobs WHERE id = ?1", id);
}

}  // namespace tarn::store
