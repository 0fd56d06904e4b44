#include "catalog/catalog.h"

#include <utility>

#include "base/text.h"

namespace tarn::catalog {

std::string PrefixOf(const store::CatalogRecord& record) {
  return record.name == record.project ? record.project : record.project + "." + record.name;
}

bool Catalog::Vends() const {
  const auto setting = FindProperty(storage, "vending.enabled");
  return setting ? setting == "true" : kind == store::CatalogKind::kAnywhere;
}

std::string Catalog::KeyOf(const EntryName& entry) const {
  std::string key = std::to_string(std::to_underlying(id));
  const auto append = [&](const std::string& level) {
    const std::string text = case_insensitive ? FoldCase(level) : level;
    // Lengths, since a name that is only asked for can hold any separator.
    key.append(" ").append(std::to_string(text.size())).append(":").append(text);
  };
  for (const std::string& level : entry.space) append(level);
  append(entry.name);
  return key;
}

}  // namespace tarn::catalog
