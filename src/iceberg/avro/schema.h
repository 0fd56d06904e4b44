#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/result.h"

namespace tarn::iceberg::avro {

constexpr std::size_t kMaxSchemaBytes = kMiB;
constexpr std::size_t kMaxNameBytes = kKiB;
constexpr int kMaxSchemaDepth = 64;

enum class Kind : std::uint8_t {
  kNull,
  kBoolean,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kBytes,
  kString,
  kFixed,
  kEnum,
  kRecord,
  kArray,
  kMap,
  kUnion,
};

std::string_view KindName(Kind kind);

// As much of an Avro schema as decoding by field id takes: no names, defaults or logical types.
struct Type {
  struct Member {
    std::shared_ptr<const Type> type;
    std::optional<std::int32_t> field_id;  // Unique in its record.
  };

  Kind kind = Kind::kNull;
  std::size_t size = 0;         // Of a fixed.
  std::vector<Member> members;  // A record's fields, a union's branches, or the one type of item.
  int depth = 1;
};

// Fails with kInvalidArgument on a malformed or recursive schema, and past the limits above.
Result<std::shared_ptr<const Type>> ParseSchema(std::string_view json);

}  // namespace tarn::iceberg::avro
