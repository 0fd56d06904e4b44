#pragma once

#include <memory>
#include <string>

#include "catalog/names.h"
#include "storage/fence.h"
#include "store/catalogs.h"

namespace tarn::catalog {

// What clients call a catalog: `project` for a project's default one, or else `project.name`.
std::string PrefixOf(const store::CatalogRecord& record);

// A catalog's settings. Immutable.
struct Catalog : store::CatalogRecord {
  storage::Fence fence;

  std::string Prefix() const { return PrefixOf(*this); }
  std::string ResourceName() const { return "projects/" + project + "/catalogs/" + name; }
  bool is_default() const { return name == project; }

  // Whether engines may ask for access to tables' files. In a catalog of Google's API they may not
  // unless it says so, as at Google.
  bool Vends() const;

  // Equal for two names if and only if they name the same entry of the same catalog.
  std::string KeyOf(const EntryName& entry) const;
};

using CatalogPtr = std::shared_ptr<const Catalog>;

}  // namespace tarn::catalog
