#include "base/check.h"

#include <cstdlib>

#include "base/log.h"

namespace tarn {

void Check(bool condition, std::source_location where) {
  if (condition) return;
  LogError("check failed at {}:{}", where.file_name(), where.line());
  std::abort();
}

}  // namespace tarn
