#pragma once

#include <cstdint>

namespace tarn::store {

// Never reused, even after a drop.
enum class CatalogId : std::int64_t {};
enum class NamespaceId : std::int64_t {};
enum class EntryId : std::int64_t {};
enum class PurgeId : std::int64_t {};

// The parent of top-level namespaces.
constexpr NamespaceId kRootNamespace{0};

}  // namespace tarn::store
