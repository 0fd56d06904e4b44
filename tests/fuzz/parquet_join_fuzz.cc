#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>

#include "base/check.h"
#include "snapshots/parquet_join.h"

// The input is the footer of a file with some pages before it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using tarn::Check;
  std::string file = "PAR1" + std::string(60, 'x');
  file.append(reinterpret_cast<const char*>(data), size);
  file.append_range(std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(size)));
  file += "PAR1";
  tarn::snapshots::ParquetJoin join;
  if (!join.Add(file)) return 0;
  const std::string expected = join.Add(file) ? file + file : file;

  // What comes out is itself sound.
  const std::string joined = std::move(join).Finish();
  Check(joined.starts_with(expected) && tarn::snapshots::ParquetJoin().Add(joined));
  return 0;
}
