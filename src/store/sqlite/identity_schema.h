#pragma once

#include <string_view>

namespace tarn::store::sqlite {

constexpr std::string_view kIdentitySchema = R"sql(
CREATE TABLE accounts (
  unique_id TEXT PRIMARY KEY,
  project TEXT NOT NULL REFERENCES projects (id),
  email TEXT NOT NULL UNIQUE,
  display_name TEXT NOT NULL,
  description TEXT NOT NULL,
  disabled INTEGER NOT NULL
) STRICT;
CREATE INDEX accounts_by_project ON accounts (project, email);

CREATE TABLE account_keys (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  account_id TEXT NOT NULL REFERENCES accounts (unique_id) ON DELETE CASCADE,
  kind INTEGER NOT NULL,
  verifier TEXT NOT NULL,
  created_ms INTEGER NOT NULL,
  disabled INTEGER NOT NULL
) STRICT;
CREATE INDEX account_keys_by_account ON account_keys (account_id, number);
)sql";

}  // namespace tarn::store::sqlite
