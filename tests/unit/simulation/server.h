#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>

#include "catalog/metastore.h"
#include "faults.h"
#include "lake.h"

namespace tarn::simulation {

// One life of the real catalog, on SQLite, local disk and a simulated object store.
class Server {
 public:
  Server(Faults& faults, Lake& lake);
  ~Server();

  // Returns once its background work is at rest.
  Status Start(const std::filesystem::path& root, const Clock& clock, std::size_t cache_bytes);

  catalog::Metastore& metastore() { return *metastore_; }
  catalog::Call NewCall() const;

 private:
  class UnsureFiles;
  class UnsureStore;

  Faults& faults_;
  std::unique_ptr<UnsureFiles> files_;
  std::unique_ptr<UnsureStore> store_;
  std::unique_ptr<access::Authorizer> authorizer_;
  std::optional<catalog::Registry> registry_;
  std::optional<catalog::Metastore> metastore_;
};

}  // namespace tarn::simulation
