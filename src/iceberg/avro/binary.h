#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"
#include "iceberg/avro/budget.h"

namespace tarn::iceberg::avro {

// Reads Avro's binary encoding from the front of some bytes, which must outlive it and the views
// that it returns. Damaged or truncated input fails with kInvalidArgument.
class Decoder {
 public:
  Decoder(std::string_view bytes, Budget& budget) : rest_(bytes), budget_(&budget) {}

  bool at_end() const { return rest_.empty(); }
  Budget& budget() const { return *budget_; }

  Result<bool> ReadBoolean();
  Result<std::int32_t> ReadInt();
  Result<std::int64_t> ReadLong();
  Result<std::string_view> ReadFixed(std::size_t size);
  Result<std::string_view> ReadBytes();

  // Calls `read_item`, which returns a Status, for each item of an array or map. Each is taken to
  // fill at least a byte of input, as all of Iceberg's do, and `item_bytes` of the budget.
  template <class ReadItem>
  Status ReadItems(std::size_t item_bytes, const ReadItem& read_item) {
    while (true) {
      const std::size_t count = TARN_TRY(ReadBlockCount());
      if (count == 0) return {};
      TARN_TRY(budget_->Spend(count * item_bytes));
      for (std::size_t i = 0; i < count; ++i) TARN_TRY(read_item());
    }
  }

 private:
  Result<std::size_t> ReadBlockCount();

  std::string_view rest_;
  Budget* budget_;
};

// Also the encoding of ints, of counts, and of the branches of unions.
void AppendLong(std::string& out, std::int64_t value);
void AppendBytes(std::string& out, std::string_view bytes);

}  // namespace tarn::iceberg::avro
