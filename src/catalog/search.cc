#include "catalog/search.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.h"
#include "catalog/resolve.h"
#include "store/search.h"

namespace tarn::catalog {
namespace {

constexpr std::int64_t kCandidatesPerFetch = 1000;

class Searcher {
 public:
  Searcher(const Backend& backend, store::Transaction& tx, const Call& call, std::string_view text,
           std::size_t limit)
      : backend_(backend), tx_(tx), call_(call), limit_(limit) {
    const std::size_t dot = text.rfind('.');
    if (dot != std::string_view::npos) above_ = FoldCase(text.substr(0, dot));
    part_ = FoldCase(text.substr(dot + 1));
  }

  Result<Matches> Run() && {
    for (const bool is_whole : {true, false}) {
      TARN_TRY(Collect(store::SearchNamespaces, is_whole));
      TARN_TRY(Collect(store::SearchEntries, is_whole));
    }
    std::ranges::sort(matches_.found, {}, [](const Match& match) {
      return std::tie(match.name.space, match.name.name);
    });
    return std::move(matches_);
  }

 private:
  template <class Fetch>
  Status Collect(const Fetch& fetch, bool is_whole) {
    store::NameQuery query{.catalog = call_.catalog->id,
                           .part = part_,
                           .is_whole = is_whole,
                           .limit = kCandidatesPerFetch};
    while (!matches_.more) {
      const auto rows = TARN_TRY(fetch(tx_, query));
      for (const auto& row : rows) {
        if (is_whole || FoldCase(row.name) != part_) TARN_TRY(Consider(row));
      }
      if (std::ssize(rows) < query.limit) break;
      query.after = std::to_underlying(rows.back().id);
    }
    return {};
  }

  Status Consider(const store::NamespaceRecord& space) {
    const NamespacePath& path = *TARN_TRY(PathOf(space.id));
    if (IsBeneath({path.spelling.begin(), path.spelling.end() - 1}) &&
        Allows(access::kNamespacesGet, path.scope)) {
      Add({.name = {.space = path.spelling}});
    }
    return {};
  }

  Status Consider(const store::EntryRecord& entry) {
    const NamespacePath& path = *TARN_TRY(PathOf(entry.namespace_id));
    if (!IsBeneath(path.spelling)) return {};
    access::Scope scope = path.scope;
    scope.entry = entry.id;
    if (Allows(access::kTablesList, path.scope) || Allows(access::kTablesGet, scope)) {
      Add({.kind = entry.kind, .name = {.space = path.spelling, .name = entry.name}});
    }
    return {};
  }

  bool IsBeneath(const NamespaceName& parent) const {
    return above_.empty() || FoldCase(Display(parent)).ends_with(above_);
  }

  bool Allows(const access::Permission& permission, const access::Scope& scope) const {
    return backend_.authorizer.Allows(call_.caller, permission, scope);
  }

  void Add(Match match) {
    matches_.more = matches_.found.size() == limit_;
    if (!matches_.more) matches_.found.push_back(std::move(match));
  }

  Result<const NamespacePath*> PathOf(store::NamespaceId id) {
    const auto [found, is_new] = paths_.try_emplace(id);
    NamespacePath& path = found->second;
    if (!is_new) return &path;
    path.scope.project = call_.catalog->project;
    path.scope.namespaces = TARN_TRY(store::NamespaceAncestry(tx_, id));
    path.spelling = TARN_TRY(store::NamespaceLevels(tx_, id));
    return &path;
  }

  const Backend& backend_;
  store::Transaction& tx_;
  const Call& call_;
  const std::size_t limit_;
  std::string above_;
  std::string part_;
  std::map<store::NamespaceId, NamespacePath> paths_;
  Matches matches_;
};

}  // namespace

Result<Matches> Search(const Backend& backend, const Call& call, std::string_view text,
                       std::size_t limit) {
  if (text.size() > kMaxNameBytes || !IsPrintable(text)) {
    return Invalid("The text to search for is printable, and at most {} bytes", kMaxNameBytes);
  }
  return backend.store.Read([&](store::Transaction& tx) {
    return Searcher(backend, tx, call, text, std::min(limit, kMaxMatches)).Run();
  });
}

}  // namespace tarn::catalog
