#include "maintenance/job.h"

namespace tarn::maintenance {

Result<catalog::EntryPtr> Job::Load() const {
  TARN_TRY(parts.catch_up());
  catalog::EntryPtr entry =
      TARN_TRY(parts.metastore.entries().Load(call, catalog::EntryKind::kTable, name));
  TARN_TRY(RequireSameTable(*entry));
  return entry;
}

Status Job::RequireSameTable(const catalog::Entry& entry) const {
  if (entry.record.id == table) return {};
  return Fail(ErrorCode::kNoSuchTable, "{} has been dropped or renamed", Display(name));
}

}  // namespace tarn::maintenance
