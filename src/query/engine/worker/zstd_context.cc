// DuckDB gives each Parquet page to ZSTD_decompress, which makes a context for it and so executes
// CPUID, an instruction that a virtual machine traps. With small pages that is a quarter of the
// work. The loader prefers this program's definition, which keeps a context, as zstd advises.

#include <cstddef>
#include <memory>
#include <new>

// DuckDB's own copy of zstd. A context can be used again after an error.
// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage)
namespace duckdb_zstd {

struct ZSTD_DCtx_s;
ZSTD_DCtx_s* ZSTD_createDCtx();
std::size_t ZSTD_freeDCtx(ZSTD_DCtx_s* context);
std::size_t ZSTD_decompressDCtx(ZSTD_DCtx_s* context, void* to, std::size_t room, const void* from,
                                std::size_t bytes);

[[gnu::visibility("default")]] std::size_t ZSTD_decompress(void* to, std::size_t room,
                                                           const void* from, std::size_t bytes) {
  thread_local std::unique_ptr<ZSTD_DCtx_s, decltype(&ZSTD_freeDCtx)> context(nullptr,
                                                                              ZSTD_freeDCtx);
  if (!context) context.reset(ZSTD_createDCtx());
  if (!context) throw std::bad_alloc();
  return ZSTD_decompressDCtx(context.get(), to, room, from, bytes);
}

}  // namespace duckdb_zstd
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
