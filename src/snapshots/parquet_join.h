#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tarn::snapshots {

// Makes one Parquet file of many without decoding them: their bytes in turn, and a footer that
// lists all their row groups. It has no statistics or indexes, so it is only good for reading
// whole.
class ParquetJoin {
 public:
  // Adds a whole file. Returns false, having changed nothing, if its schema or its writer differs
  // from those before, or if it is encrypted, refers to other files or has a damaged footer.
  bool Add(std::string_view file);

  // Of the files that were added.
  std::size_t bytes() const { return bytes_.size(); }

  // After at least one file.
  std::string Finish() &&;

 private:
  std::string bytes_;
  std::string shared_fields_;  // Those of the footer that all the files must agree on.
  std::string row_groups_;
  std::uint64_t row_group_count_ = 0;
  std::int64_t rows_ = 0;
};

}  // namespace tarn::snapshots
