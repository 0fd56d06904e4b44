#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "store/entries.h"

namespace tarn::catalog {

using store::EntryKind;

constexpr std::size_t kMaxNameBytes = 1024;
constexpr std::size_t kMaxNamespaceDepth = 16;

// The levels of a namespace, outermost first.
using NamespaceName = std::vector<std::string>;

// The name of a table or a view.
struct EntryName {
  NamespaceName space;
  std::string name;

  bool operator==(const EntryName&) const = default;
};

// Dotted, for messages.
std::string Display(const NamespaceName& name);
std::string Display(const EntryName& name);

// `Table` or `View`.
std::string_view Display(EntryKind kind);

// Whether something new may have this name.
Status ValidateName(const NamespaceName& name);
Status ValidateName(const EntryName& name);

}  // namespace tarn::catalog
