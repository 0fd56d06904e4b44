#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/commit.h"
#include "catalog/entry.h"
#include "catalog/publisher.h"

namespace tarn::catalog {

// An entry's next version, while commits are applied to it in memory. They will share one file.
class Draft {
 public:
  Draft(EntryName name, EntryPtr base) : name_(std::move(name)), base_(std::move(base)) {}

  // Of an entry that does not exist yet.
  Draft(EntryName name, Metadata created) : name_(std::move(name)), next_(std::move(created)) {}

  const EntryPtr& base() const { return base_; }
  const Metadata& current() const { return next_ ? *next_ : base_->metadata; }

  // Whether any commit so far has changed where files go.
  bool moved() const { return moved_; }

  // Returns whether anything changed; a commit that fails changes nothing. One whose snapshots the
  // table already has succeeds if it asks for nothing else, and otherwise gives kCommitUnknown. The
  // commit must be of the entry's kind.
  Result<bool> Apply(const Commit& commit, Timestamp now);

  // Ends the draft. Empty if nothing changed.
  Result<std::optional<Revision>> Finish();

  // After Finish: the metadata files that the next version's log has no room for.
  const std::vector<std::string>& expired_files() const { return expired_files_; }

 private:
  EntryName name_;
  EntryPtr base_;
  std::optional<Metadata> next_;
  bool moved_ = false;
  std::vector<std::string> expired_files_;
};

}  // namespace tarn::catalog
