#include "catalog/resolve.h"

#include "store/namespaces.h"

namespace tarn::catalog {
namespace {

Result<NamespacePath> Trace(store::Transaction& tx, const Catalog& catalog,
                            const NamespaceName& name, bool any_case) {
  NamespacePath path;
  for (const std::string& level : name) {
    const auto found = TARN_TRY(store::FindNamespace(tx, catalog.id, path.last(), level));
    if (!found || (!any_case && found->name != level)) break;
    path.ids.push_back(found->id);
    path.spelling.push_back(found->name);
  }
  return path;
}

Result<EntryPath> Trace(store::Transaction& tx, const Catalog& catalog, const EntryName& name,
                        bool any_case) {
  EntryPath path;
  path.space = TARN_TRY(Trace(tx, catalog, name.space, any_case));
  if (path.space.ids.size() < name.space.size()) return path;
  path.record = TARN_TRY(store::FindEntry(tx, path.space.last(), name.name));
  if (path.record && !any_case && path.record->name != name.name) path.record.reset();
  return path;
}

std::string Hint(const std::string& near_match) {
  return fmt::format(". Names are case-sensitive: did you mean {}?", near_match);
}

}  // namespace

Result<NamespacePath> TracePath(store::Transaction& tx, const Call& call,
                                const NamespaceName& name) {
  return Trace(tx, *call.catalog, name, call.catalog->case_insensitive);
}

Result<EntryPath> TracePath(store::Transaction& tx, const Call& call, const EntryName& name) {
  return Trace(tx, *call.catalog, name, call.catalog->case_insensitive);
}

Result<NamespacePath> ResolveNamespace(store::Transaction& tx, const Call& call,
                                       const NamespaceName& name) {
  NamespacePath path = TARN_TRY(TracePath(tx, call, name));
  if (path.ids.size() == name.size()) return path;
  const NamespacePath near = TARN_TRY(Trace(tx, *call.catalog, name, /*any_case=*/true));
  return Fail(ErrorCode::kNoSuchNamespace, "Namespace does not exist: {}{}", Display(name),
              near.ids.size() == name.size() ? Hint(Display(near.spelling)) : "");
}

Result<store::EntryRecord> ResolveEntry(store::Transaction& tx, const Call& call, EntryKind kind,
                                        const EntryName& name) {
  const EntryPath path = TARN_TRY(TracePath(tx, call, name));
  if (path.record && path.record->kind == kind) return *path.record;
  const EntryPath near = TARN_TRY(Trace(tx, *call.catalog, name, /*any_case=*/true));
  const std::string hint = near.record && near.record->kind == kind
                               ? Hint(Display(EntryName{near.space.spelling, near.record->name}))
                               : "";
  return Fail(kind == EntryKind::kTable ? ErrorCode::kNoSuchTable : ErrorCode::kNoSuchView,
              "{} does not exist: {}{}", Display(kind), Display(name), hint);
}

Result<NamespacePath> ResolveVacancy(store::Transaction& tx, const Call& call, EntryKind kind,
                                     const EntryName& name) {
  const EntryPath path = TARN_TRY(TracePath(tx, call, name));
  if (path.record) {
    return Fail(ErrorCode::kAlreadyExists, "{} {}already exists: {}", Display(path.record->kind),
                path.record->kind == kind ? "" : "with same name ", Display(name));
  }
  TARN_TRY(ValidateName(name));
  return ResolveNamespace(tx, call, name.space);
}

}  // namespace tarn::catalog
