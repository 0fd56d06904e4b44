#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/client/admin_paths.h"

namespace tarn::cli {

// How to sign in to another REST catalog, and which of its catalogs to read.
struct RestSourceOptions {
  std::optional<std::string> warehouse;
  std::optional<std::string> token_file;
  std::optional<std::string> credential_file;
  std::optional<std::string> token_url;
  std::string scope = "catalog";
  std::vector<std::string> headers;
};

struct Import {
  std::string source;  // A REST catalog's URL, a folder, or a metadata file.
  CatalogChoice target;
  std::string into;  // A dotted namespace, to go before every name.
  bool dry_run = false;
  RestSourceOptions rest;
};

}  // namespace tarn::cli
