#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "catalog/journal.h"
#include "catalog/namespaces.h"
#include "catalog/publisher.h"
#include "store/imports.h"

namespace tarn::catalog {

// A table or view as another catalog has it.
struct ForeignEntry {
  EntryKind kind = EntryKind::kTable;
  EntryName name;
  std::string file;
};

struct ImportReport {
  enum class Outcome : std::uint8_t {
    kImported,
    kFollowed,  // The source had moved on, and Tarn's copy had not.
    kUnchanged,
    kAhead,  // Only Tarn's copy has moved on.
  };

  Outcome outcome = Outcome::kUnchanged;
  std::vector<std::string> notes;
};

struct HeldEntry {
  store::ImportRecord record;
  EntryName name;  // Its present one, unless it is dropped.
  bool dropped = false;
};

// Takes in what another catalog may go on using, so that Deleter spares it until it is handed over.
// Every call can be repeated. For administrators. Thread-safe.
class Importer {
 public:
  enum class Run : std::uint8_t { kReal, kDry };

  Importer(const Backend& backend, Journal& journal, Entries& entries, Publisher& publisher,
           Namespaces& namespaces)
      : backend_(backend),
        journal_(journal),
        entries_(entries),
        publisher_(publisher),
        namespaces_(namespaces) {}

  // Leaves one that exists as it is.
  Result<ImportReport> ImportNamespace(const Call& call, Namespace space, Run run);

  // Knows the entry by its UUID, under any name. Fails with kCommitConflict, and changes nothing,
  // if to follow the source would lose something of Tarn's.
  Result<ImportReport> ImportEntry(const Call& call, const ForeignEntry& source, Run run);

  Result<std::vector<HeldEntry>> Held(const Call& call) const;

  // Of the dotted `names`, all or none; without them, of everything. Returns what it released.
  Result<std::vector<HeldEntry>> HandOver(const Call& call,
                                          const std::optional<std::vector<std::string>>& names);

 private:
  // The name that the entry has here, or is to have.
  Result<EntryName> LocalName(store::Transaction& tx, const Call& call, const EntryName& name,
                              const std::string& uuid) const;
  Status Publish(const Call& call, Revision revision);

  const Backend& backend_;
  Journal& journal_;
  Entries& entries_;
  Publisher& publisher_;
  Namespaces& namespaces_;
};

}  // namespace tarn::catalog
