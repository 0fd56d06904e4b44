#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/result.h"
#include "store/ids.h"

namespace tarn::store {

// The sole right to some work, until this is destroyed or its server falls silent.
class Lease {
 public:
  virtual ~Lease() = default;

  // False once another server may have taken it. Never waits.
  virtual bool IsHeld() const { return true; }
};

// What has changed in the store, of all that a server keeps in memory.
struct News {
  struct Entry {
    EntryId id;
    std::int64_t version;  // Those before it are out of date.
  };

  bool rights = false;
  bool identities = false;
  bool catalogs = false;
  bool buckets = false;
  bool incomplete = false;  // The two lists are not all that has changed.
  std::vector<Entry> entries;
  std::vector<std::string> removed_objects;  // Their URIs.

  void DoubtSettings() { rights = identities = catalogs = buckets = true; }
};

// The servers that use one store. This class itself is for a server that is alone with its store.
// Thread-safe, but for Poll; not for use inside a transaction, but for `shared` and `self`.
class Peers {
 public:
  virtual ~Peers() = default;

  virtual bool shared() const { return false; }

  // This server's row in `servers`; empty if it is alone. It changes if the others have given the
  // server up for dead.
  virtual std::string self() const { return ""; }

  // Null while another has it.
  virtual Result<std::unique_ptr<Lease>> TryLease(const std::string& /*name*/) {
    return std::make_unique<Lease>();
  }

  // A role needs what is in one data directory, so it stays with that across restarts and outages,
  // until another server takes it. That fails with kAlreadyExists while the first is running.
  virtual Status TakeRole(const std::string& /*role*/) { return {}; }
  virtual Result<bool> HasRole(const std::string& /*role*/) { return true; }

  // Covers every write since the last call that was acknowledged before this one, on any server.
  virtual Result<News> Poll() { return News(); }
};

}  // namespace tarn::store
