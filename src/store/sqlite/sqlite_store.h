#pragma once

#include <filesystem>
#include <memory>

#include "store/store.h"

namespace tarn::store::sqlite {

// Opens the store in `file`, creating it or bringing its schema up to date. Writes that wait
// together share one transaction and one sync, and still succeed or fail separately.
Result<std::unique_ptr<Store>> OpenStore(const std::filesystem::path& file);

}  // namespace tarn::store::sqlite
