#pragma once

#include <filesystem>

#include "query/jobs/jobs.h"
#include "query/jobs/spool_file.h"
#include "query/jobs/translator.h"
#include "query/writing/insert_ids.h"

namespace tarn::query {

// SQL's parts, wired together. No process starts before the first query.
class Service {
 public:
  // `home` has the program in bin/, and the translator and its Python in libexec/tarn/. `folder` is
  // for files that last no longer than the server runs.
  Service(const catalog::Backend& backend, scan::Planner& planner, const QueryOptions& options,
          const std::filesystem::path& home, std::filesystem::path folder)
      : engine_({.worker = home / "bin/tarn-worker", .memory_bytes = options.memory_bytes}),
        translators_(PythonOf(options, home), home / "libexec/tarn/translator/translate.py"),
        insert_ids_(backend.clock),
        parts_{.backend = backend, .planner = planner, .engine = engine_, .layouts = &layouts_},
        jobs_(parts_, options, folder),
        folder_(std::move(folder)) {}

  const Workspace::Parts& parts() const { return parts_; }
  Translators& translators() { return translators_; }
  InsertIds& insert_ids() { return insert_ids_; }
  Jobs& jobs() { return jobs_; }
  Result<std::shared_ptr<SpoolFile>> NewSpoolFile() const { return SpoolFile::Create(folder_); }

 private:
  Engine engine_;
  LayoutCache layouts_;
  Translators translators_;
  InsertIds insert_ids_;
  const Workspace::Parts parts_;
  Jobs jobs_;
  std::filesystem::path folder_;
};

}  // namespace tarn::query
