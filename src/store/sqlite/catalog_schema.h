#pragma once

#include <string_view>

namespace tarn::store::sqlite {

constexpr std::string_view kCatalogSchema = R"sql(
CREATE TABLE projects (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  created_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE catalogs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project TEXT NOT NULL REFERENCES projects (id),
  name TEXT NOT NULL,
  warehouse TEXT NOT NULL,
  allowed_locations TEXT NOT NULL,
  case_insensitive INTEGER NOT NULL,
  created_ms INTEGER NOT NULL,
  UNIQUE (project, name)
) STRICT;

CREATE TABLE namespaces (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  catalog_id INTEGER NOT NULL REFERENCES catalogs (id),
  parent_id INTEGER NOT NULL,
  name TEXT NOT NULL,
  folded TEXT NOT NULL,
  created_ms INTEGER NOT NULL,
  updated_ms INTEGER NOT NULL,
  properties TEXT NOT NULL,
  UNIQUE (catalog_id, parent_id, name)
) STRICT;
CREATE INDEX namespaces_by_folded ON namespaces (catalog_id, parent_id, folded, name);

CREATE TABLE entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  namespace_id INTEGER NOT NULL REFERENCES namespaces (id),
  kind INTEGER NOT NULL,
  name TEXT NOT NULL,
  folded TEXT NOT NULL,
  metadata_location TEXT NOT NULL,
  uuid TEXT,
  version INTEGER NOT NULL,
  created_ms INTEGER NOT NULL,
  updated_ms INTEGER NOT NULL,
  UNIQUE (namespace_id, folded, name)
) STRICT;
CREATE INDEX entries_by_name ON entries (namespace_id, kind, name);
CREATE INDEX entries_by_uuid ON entries (uuid) WHERE uuid IS NOT NULL;

CREATE TABLE locations (
  location TEXT NOT NULL,
  entry_id INTEGER NOT NULL REFERENCES entries (id) ON DELETE CASCADE,
  PRIMARY KEY (location, entry_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX locations_by_entry ON locations (entry_id);

CREATE TABLE changes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  at_ms INTEGER NOT NULL,
  principal TEXT NOT NULL,
  project TEXT NOT NULL,
  action TEXT NOT NULL,
  resource TEXT NOT NULL,
  detail TEXT NOT NULL,
  fingerprint TEXT
) STRICT;
CREATE INDEX changes_by_fingerprint ON changes (fingerprint) WHERE fingerprint IS NOT NULL;

CREATE TABLE receipts (
  id INTEGER PRIMARY KEY,
  key TEXT NOT NULL,
  principal TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  refusal INTEGER,
  at_ms INTEGER NOT NULL,
  body TEXT NOT NULL,
  UNIQUE (key, principal)
) STRICT;

CREATE TABLE purges (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  catalog_id INTEGER NOT NULL REFERENCES catalogs (id),
  name TEXT NOT NULL,
  metadata_location TEXT NOT NULL,
  locations TEXT NOT NULL,
  dropped_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE signing_keys (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  secret TEXT NOT NULL,
  created_ms INTEGER NOT NULL
) STRICT;
)sql";

}  // namespace tarn::store::sqlite
