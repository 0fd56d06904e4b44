#pragma once

#include <string_view>

namespace tarn::store::sqlite {

// A dropped entry keeps its id, and with that its policies and its history. So only
// `managed_tables` has `entry_id` as a foreign key to `entries`.
constexpr std::string_view kUpkeepSchema = R"sql(
CREATE TABLE dropped (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  entry_id INTEGER NOT NULL UNIQUE,
  catalog_id INTEGER NOT NULL REFERENCES catalogs (id),
  kind INTEGER NOT NULL,
  levels TEXT NOT NULL,
  namespace_ids TEXT NOT NULL,
  name TEXT NOT NULL,
  metadata_location TEXT NOT NULL,
  uuid TEXT,
  version INTEGER NOT NULL,
  created_ms INTEGER NOT NULL,
  principal TEXT NOT NULL,
  purge INTEGER NOT NULL,
  dropped_ms INTEGER NOT NULL,
  expires_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX dropped_by_catalog ON dropped (catalog_id, id);
CREATE INDEX dropped_by_uuid ON dropped (uuid);
CREATE INDEX dropped_by_expiry ON dropped (expires_ms);

CREATE TABLE dropped_locations (
  location TEXT NOT NULL,
  entry_id INTEGER NOT NULL REFERENCES dropped (entry_id) ON DELETE CASCADE,
  PRIMARY KEY (location, entry_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX dropped_locations_by_entry ON dropped_locations (entry_id);

CREATE TABLE upkeep_policies (
  key TEXT PRIMARY KEY,
  project TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
  namespace_id INTEGER REFERENCES namespaces (id) ON DELETE CASCADE,
  enabled INTEGER NOT NULL,
  settings TEXT NOT NULL
) STRICT;
CREATE INDEX upkeep_policies_by_namespace ON upkeep_policies (namespace_id);

CREATE TABLE managed_tables (
  entry_id INTEGER NOT NULL UNIQUE REFERENCES entries (id) ON DELETE CASCADE
) STRICT;

CREATE TABLE upkeep_runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  entry_id INTEGER NOT NULL,
  task TEXT NOT NULL,
  principal TEXT NOT NULL,
  dry_run INTEGER NOT NULL,
  server TEXT NOT NULL,
  started_ms INTEGER NOT NULL,
  ended_ms INTEGER,
  error TEXT NOT NULL,
  figures TEXT NOT NULL,
  notes TEXT NOT NULL
) STRICT;
CREATE INDEX upkeep_runs_by_entry ON upkeep_runs (entry_id, task, id);
)sql";

}  // namespace tarn::store::sqlite
