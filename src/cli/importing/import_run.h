#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/properties.h"
#include "cli/client/admin_client.h"
#include "cli/client/terminal.h"
#include "cli/importing/import_options.h"

namespace tarn::cli {

// A namespace's levels, outermost first.
using Levels = std::vector<std::string>;

// Passes what a source has to the server, and keeps the score. Names are the source's. A call fails
// only if there is no use in going on.
class ImportRun {
 public:
  // `path` is that of the catalog's imports.
  ImportRun(const Import& command, AdminClient& client, std::string path, Terminal& terminal);

  // Checks that the catalog exists.
  Status Begin();

  // Each namespace is sent once, after any parents that the source did not send.
  Status AddNamespace(const Levels& space, const Properties& properties = {});

  // `kind` is `table` or `view`.
  Status AddEntry(std::string_view kind, const Levels& space, const std::string& name,
                  const std::string& file);

  void AddFailure(std::string_view subject, std::string_view cause);
  void Say(std::string_view text) const;

  // The server's findings in a folder.
  Result<boost::json::value> Search(const std::string& location);

  // Prints the totals. Fails if anything was left out.
  Status Finish() const;

 private:
  Levels Target(const Levels& space) const;
  Status Send(std::string_view kind, const Levels& name, boost::json::object body);
  void Count(const std::string& outcome, std::string_view subject, std::string_view detail);

  const bool dry_run_;
  AdminClient& client_;
  const std::string path_;
  Terminal& terminal_;
  Levels into_;
  std::set<Levels> namespaces_;
  std::map<std::string, int> outcomes_;
};

}  // namespace tarn::cli
