#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

namespace tarn::iceberg {

enum class FieldId : std::int32_t {};
enum class SchemaId : std::int32_t {};
enum class SpecId : std::int32_t {};
enum class SortOrderId : std::int32_t {};
enum class SnapshotId : std::int64_t {};
enum class ViewVersionId : std::int32_t {};

// In an update, stands for whatever the same commit added last.
template <class Id>
constexpr Id kLastAdded{-1};

// Advances `last`, and returns it.
constexpr FieldId NextFieldId(FieldId& last) {
  return last = FieldId{std::to_underlying(last) + 1};
}

// Lets fmt print an id as its number.
template <class Id>
  requires std::is_enum_v<Id>
constexpr auto format_as(Id id) {
  return std::to_underlying(id);
}

}  // namespace tarn::iceberg
