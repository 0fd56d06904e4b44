#pragma once

#include <map>
#include <set>

#include "base/result.h"
#include "iceberg/registry.h"
#include "iceberg/schema_index.h"
#include "iceberg/table_metadata.h"
#include "iceberg/table_update.h"

namespace tarn::iceberg {

// Applies a commit's updates to the schemas, specs and sort orders of `table`, which is not whole
// again until Finish succeeds. Each Apply says whether it changed anything.
class LayoutDraft {
 public:
  explicit LayoutDraft(TableMetadata& table);

  Result<bool> Apply(const AddSchema& update);
  Result<bool> Apply(const SetCurrentSchema& update);
  Result<bool> Apply(const RemoveSchemas& update);
  Result<bool> Apply(const AddSpec& update);
  Result<bool> Apply(const SetDefaultSpec& update);
  Result<bool> Apply(const RemovePartitionSpecs& update);
  Result<bool> Apply(const AddSortOrder& update);
  Result<bool> Apply(const SetDefaultSortOrder& update);

  // The table's snapshots must be final.
  Status Finish() &&;

 private:
  template <class Id>
  bool Select(Id& selected, Id id);

  Result<const SchemaIndex*> CurrentIndex();
  Status CheckRemovedSchemasAreUnused() const;

  TableMetadata& table_;
  bool needs_validation_;  // Stays false on an append, however wide the schema.
  Registry<Schema> schemas_;
  Registry<PartitionSpec> specs_;
  Registry<SortOrder> orders_;
  std::map<const Schema*, SchemaIndex> indexes_;
  std::set<SchemaId> removed_schemas_;
};

}  // namespace tarn::iceberg
