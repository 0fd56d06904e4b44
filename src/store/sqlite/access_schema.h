#pragma once

#include <string_view>

namespace tarn::store::sqlite {

constexpr std::string_view kAccessSchema = R"sql(
ALTER TABLE projects ADD COLUMN display_name TEXT NOT NULL DEFAULT '';

ALTER TABLE changes ADD COLUMN denied INTEGER NOT NULL DEFAULT 0;
CREATE INDEX changes_denied ON changes (id) WHERE denied = 1;

CREATE TABLE policies (
  key TEXT PRIMARY KEY,
  project TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
  namespace_id INTEGER REFERENCES namespaces (id) ON DELETE CASCADE,
  entry_id INTEGER REFERENCES entries (id) ON DELETE CASCADE,
  etag TEXT NOT NULL
) STRICT;
CREATE INDEX policies_by_namespace ON policies (namespace_id);
CREATE INDEX policies_by_entry ON policies (entry_id);

CREATE TABLE grants (
  policy TEXT NOT NULL REFERENCES policies (key) ON DELETE CASCADE,
  role TEXT NOT NULL,
  member TEXT NOT NULL,
  PRIMARY KEY (policy, role, member)
) STRICT, WITHOUT ROWID;

CREATE TABLE roles (
  name TEXT PRIMARY KEY,
  project TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
  title TEXT NOT NULL,
  description TEXT NOT NULL,
  permissions TEXT NOT NULL,
  disabled INTEGER NOT NULL,
  etag TEXT NOT NULL
) STRICT;

CREATE TABLE memberships (
  name TEXT NOT NULL,
  member TEXT NOT NULL,
  PRIMARY KEY (name, member)
) STRICT, WITHOUT ROWID;
)sql";

}  // namespace tarn::store::sqlite
