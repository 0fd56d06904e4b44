#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tarn::snapshots {

// Reads Thrift's compact protocol. After damage it gives zeros, and `ok` says so.
class Thrift {
 public:
  enum Type : std::uint8_t {
    kTrue = 1,
    kFalse,
    kByte,
    kI16,
    kI32,
    kI64,
    kDouble,
    kBinary,
    kList,
    kSet,
    kMap,
    kStruct
  };

  explicit Thrift(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  std::size_t left() const { return rest_.size(); }

  // Of a struct that is about to be read: the whole of a first field with id 1 that is a boolean.
  static constexpr char kFirstIsTrue = 0x11;
  static constexpr char kFirstIsFalse = 0x12;
  bool StartsWith(char byte) const { return rest_.starts_with(byte); }

  std::int64_t Integer() {
    const std::uint64_t zigzag = Varint();
    return static_cast<std::int64_t>((zigzag >> 1U) ^ (0 - (zigzag & 1U)));
  }

  std::string_view Binary() { return Take(Varint()); }

  // The bytes of a value.
  std::string_view Encoded(Type type) {
    const std::string_view before = rest_;
    Skip(type, 0);
    return before.substr(0, before.size() - rest_.size());
  }

  // Calls `read` with each field's id. A field that it leaves unread is skipped.
  template <class Read>
  void Struct(const Read& read, int depth = 0) {
    std::int64_t id = 0;
    for (unsigned head = Byte(); head != 0; head = Byte()) {
      id = head >> 4U == 0 ? static_cast<std::int16_t>(Integer()) : id + (head >> 4U);
      const unsigned type = head & 15U;
      if (type == kTrue || type == kFalse) continue;
      const std::size_t before = rest_.size();
      read(id);
      if (rest_.size() == before) Skip(type, depth);
    }
  }

  // Calls `read` with the items' type, once for each.
  template <class Read>
  void List(const Read& read) {
    const unsigned head = Byte();
    std::uint64_t size = head >> 4U == 15 ? Varint() : head >> 4U;
    for (; size > 0 && ok_; --size) read(head & 15U);
  }

 private:
  static constexpr int kMaxDepth = 32;

  void Damaged() {
    ok_ = false;
    rest_ = {};
  }

  std::string_view Take(std::uint64_t size) {
    if (size > rest_.size()) Damaged();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  unsigned Byte() {
    const std::string_view byte = Take(1);
    return byte.empty() ? 0 : static_cast<unsigned char>(byte.front());
  }

  std::uint64_t Varint() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const unsigned byte = Byte();
      value |= std::uint64_t{byte & 127U} << shift;
      if (byte < 128) return value;
    }
    Damaged();
    return 0;
  }

  void Skip(unsigned type, int depth) {
    if (depth > kMaxDepth || type < kTrue || type == kMap || type > kStruct) {
      Damaged();  // A footer has no map.
    } else if (type <= kByte || type == kDouble) {
      Take(type == kDouble ? sizeof(double) : 1);
    } else if (type <= kI64) {
      Varint();
    } else if (type == kBinary) {
      Binary();
    } else if (type == kStruct) {
      Struct([](std::int64_t /*id*/) {}, depth + 1);
    } else {
      List([&](unsigned item) { Skip(item, depth + 1); });
    }
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace tarn::snapshots
