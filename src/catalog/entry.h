#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <string>

#include "access/scope.h"
#include "base/bytes.h"
#include "base/location.h"
#include "base/memo.h"
#include "catalog/metadata.h"
#include "store/entries.h"

namespace tarn::catalog {

// One version of a table or view. Immutable, and shared by everyone who reads that version.
struct Entry {
  store::EntryRecord record;
  access::Scope scope;
  Location file;  // The real name of `record.metadata_location`.
  Metadata metadata;
  SharedBytes json;

  // What doors derive from this version, such as a compressed reply.
  mutable Memo renderings;

  // The start of a recent check that found `file`.
  mutable std::atomic<std::chrono::steady_clock::time_point> file_seen;

  // An estimate: the text, the model, and room for renderings.
  std::size_t Bytes() const;
};

// Of an entry that is a table.
inline const iceberg::TableMetadata& TableOf(const Entry& entry) {
  return std::get<iceberg::TableMetadata>(entry.metadata);
}

using EntryPtr = std::shared_ptr<const Entry>;

}  // namespace tarn::catalog
