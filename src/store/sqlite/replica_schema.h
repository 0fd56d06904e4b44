#pragma once

#include <string_view>

namespace tarn::store::sqlite {

constexpr std::string_view kReplicaSchema = R"sql(
CREATE TABLE servers (
  id TEXT PRIMARY KEY,
  home TEXT NOT NULL,
  expires_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE leases (
  name TEXT PRIMARY KEY,
  server TEXT NOT NULL REFERENCES servers (id) ON DELETE CASCADE
) STRICT;

CREATE TABLE marks (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;

ALTER TABLE query_jobs ADD COLUMN server TEXT NOT NULL DEFAULT '';
ALTER TABLE changes ADD COLUMN subjects TEXT NOT NULL DEFAULT '';
)sql";

}  // namespace tarn::store::sqlite
