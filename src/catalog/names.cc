#include "catalog/names.h"

#include <fmt/ranges.h>

#include "base/text.h"

namespace tarn::catalog {
namespace {

Status ValidateLevel(std::string_view name) {
  if (name.empty()) return Invalid("A name cannot be empty");
  if (name.size() > kMaxNameBytes)
    return Invalid("A name can have at most {} bytes", kMaxNameBytes);
  if (!IsPrintable(name))
    return Invalid("A name cannot hold control characters: {}", Printable(name));
  // HTTP clients fold these out of a path, so nobody could ask for them afterwards.
  if (name == "." || name == "..") return Invalid("A name cannot be `{}`", name);
  return {};
}

}  // namespace

std::string Display(const NamespaceName& name) {
  return Printable(fmt::format("{}", fmt::join(name, ".")));
}

std::string Display(const EntryName& name) {
  return name.space.empty() ? Printable(name.name)
                            : Display(name.space) + "." + Printable(name.name);
}

std::string_view Display(EntryKind kind) { return kind == EntryKind::kTable ? "Table" : "View"; }

Status ValidateName(const NamespaceName& name) {
  if (name.empty() || name.size() > kMaxNamespaceDepth) {
    return Invalid("A namespace has from 1 to {} levels, not {}", kMaxNamespaceDepth, name.size());
  }
  for (const std::string& level : name) TARN_TRY(ValidateLevel(level));
  return {};
}

Status ValidateName(const EntryName& name) {
  TARN_TRY(ValidateName(name.space));
  return ValidateLevel(name.name);
}

}  // namespace tarn::catalog
