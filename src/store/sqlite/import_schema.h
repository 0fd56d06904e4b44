#pragma once

#include <string_view>

namespace tarn::store::sqlite {

// An import outlives its entry, so `entry_id` is no foreign key.
constexpr std::string_view kImportSchema = R"sql(
CREATE TABLE imports (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  entry_id INTEGER NOT NULL UNIQUE,
  catalog_id INTEGER NOT NULL REFERENCES catalogs (id) ON DELETE CASCADE,
  kind INTEGER NOT NULL,
  levels TEXT NOT NULL,
  name TEXT NOT NULL,
  metadata_location TEXT NOT NULL,
  imported_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE held_locations (
  location TEXT NOT NULL,
  entry_id INTEGER NOT NULL REFERENCES imports (entry_id) ON DELETE CASCADE,
  PRIMARY KEY (location, entry_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX held_locations_by_entry ON held_locations (entry_id);
)sql";

}  // namespace tarn::store::sqlite
