#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "snapshots/thrift.h"

namespace tarn::snapshots {

// Appends a struct's fields to `out` in Thrift's compact protocol. Each has its id in full, so they
// may come in any order.
class ThriftWriter {
 public:
  explicit ThriftWriter(std::string& out) : out_(out) {}

  // `value` is encoded already.
  void Field(std::int64_t id, Thrift::Type type, std::string_view value = {}) {
    out_ += static_cast<char>(type);
    Zigzag(id);
    out_ += value;
  }

  void Integer(std::int64_t id, Thrift::Type type, std::int64_t number) {
    Field(id, type);
    Zigzag(number);
  }

  void Structs(std::int64_t id, std::uint64_t count, std::string_view items) {
    constexpr unsigned kSizeFollows = 0xF0;
    Field(id, Thrift::kList);
    out_ += static_cast<char>(kSizeFollows | Thrift::kStruct);
    Varint(count);
    out_ += items;
  }

  void EndStruct() { out_ += '\0'; }

 private:
  void Zigzag(std::int64_t number) {
    Varint((static_cast<std::uint64_t>(number) << 1U) ^ (number < 0 ? UINT64_MAX : 0));
  }

  void Varint(std::uint64_t value) {
    for (; value >= 128; value >>= 7U) out_ += static_cast<char>(value | 128U);
    out_ += static_cast<char>(value);
  }

  std::string& out_;
};

}  // namespace tarn::snapshots
