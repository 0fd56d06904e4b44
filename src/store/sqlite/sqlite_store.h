#pragma once

#include <filesystem>
#include <memory>

#include "store/store.h"

namespace tarn::store::sqlite {

// Opens the store in `file`, creating it or bringing its schema up to date. Writes that wait
// together share one transaction and one sync, and still succeed or fail separately.
Result<std::unique_ptr<Store>> OpenStore(const std::filesystem::path& file);

inline std::filesystem::path FileIn(const std::filesystem::path& private_folder) {
  return private_folder / "catalog.db";
}

// What the file is called once its catalog has moved. No new store is then made in its place.
inline std::filesystem::path Retired(std::filesystem::path file) { return file += ".moved"; }

}  // namespace tarn::store::sqlite
