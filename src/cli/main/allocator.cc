// C++ objects come from mimalloc, which needs no lock between threads and so takes 6% less of the
// processor in busy commits. The C libraries keep malloc. The other forms of `new` call these.

#ifndef __SANITIZE_ADDRESS__

#include <cstddef>
#include <new>

#include <mimalloc.h>

#include "base/bytes.h"

namespace {

constexpr std::size_t kHugeBlockBytes = 128 * tarn::kMiB;

// Keeping it for a second adds a tenth to the peak, and takes a fifth off a large plan's time.
constexpr int kKeepFreedMilliseconds = 10;

[[gnu::constructor]] void HoldLittleMemory() {
  mi_option_disable(mi_option_allow_thp);  // Huge pages would add 10 MiB to an idle server.
  mi_option_set_default(mi_option_purge_delay, kKeepFreedMilliseconds);
}

}  // namespace

// Not mi_new, which aborts when there is no memory.
void* operator new(std::size_t bytes) {
  void* block = mi_malloc(bytes);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept { mi_free(block); }

void operator delete(void* block, std::size_t bytes) noexcept {
  mi_free(block);
  // Freed memory is kept for a while, so a buffer that doubles would hold all its former selves.
  if (bytes >= kHugeBlockBytes) mi_collect(/*force=*/true);
}

#endif
