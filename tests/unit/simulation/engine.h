#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "catalog/metastore.h"
#include "lake.h"
#include "model.h"

namespace tarn::simulation {

// The same request twice over: for the catalog, and for the model.
struct Request {
  std::string words;
  std::function<Status(catalog::Metastore&, const catalog::Call&)> send;
  Effect effect;
  bool unique = false;             // The catalog knows a second copy without a key.
  bool fragile = false;            // It rests on a file that may be gone after a restart.
  std::vector<std::string> files;  // Which the engine deletes after a refusal.
  std::optional<std::string> key;
};

catalog::EntryName NameOf(const std::string& table);

// A table as the engine last loaded it.
struct Sight {
  std::string name;
  catalog::EntryPtr entry;
};

// Makes requests as an Iceberg engine does, having first written the files that they name.
class Engine {
 public:
  Engine(Lake& lake, const Clock& clock, std::string folder)
      : lake_(lake), clock_(clock), folder_(std::move(folder)) {}

  enum class Home : std::uint8_t { kDisk, kObjectStore };
  Request Create(const std::string& name, Home home);
  Request Mark(const std::string& name);

  // Several tables make a transaction.
  Request Append(const std::vector<Sight>& tables);

  // Of a file that it has written and not synced.
  Request RegisterNew(const std::string& name);

  // The two tables then share their files.
  Request RegisterCopy(const Sight& original, const std::string& name);

  Request Rename(const std::string& from, const std::string& to);
  Request Drop(const std::string& name, catalog::Files files);

  // Throws a Violation unless every file that the table reaches is there, and whole.
  void RequireFiles(const catalog::Entry& entry) const;

  static Table Read(const catalog::Entry& entry);

 private:
  iceberg::TableDefinition Definition() const;
  catalog::NamedCommit AddSnapshot(const Sight& table, std::vector<std::string>& files);

  Lake& lake_;
  const Clock& clock_;
  const std::string folder_;
  int number_ = 0;  // Of the latest request.

  // By manifest list: that file and all beneath it, with their bytes.
  std::map<std::string, std::map<std::string, std::string>> written_;
};

}  // namespace tarn::simulation
