#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string_view>
#include <vector>

#include "base/child.h"
#include "base/json/object.h"

namespace tarn::query {

// Fails with kUnsupported, and says what is missing, unless `python` can run the translator.
Status CheckPython(const std::filesystem::path& python);

// The Python processes that translate GoogleSQL, one for each job that runs. They start when they
// are first needed, and are used again. docs/translator.md has the protocol. Thread-safe.
class Translators {
 public:
  using Answer = std::function<Result<boost::json::object>(std::string_view call, JsonObject)>;

  Translators(std::filesystem::path python, std::filesystem::path script)
      : python_(std::move(python)), script_(std::move(script)) {}

  // Sends `start`, and has `answer` serve each call until the translator ends the job. A fault of
  // `answer` ends it at once: no script may carry on after an unknown outcome.
  Status Converse(const boost::json::object& start, const Answer& answer,
                  const std::stop_token& stop);

 private:
  Result<std::unique_ptr<Child>> Take();

  const std::filesystem::path python_;
  const std::filesystem::path script_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Child>> idle_;
};

}  // namespace tarn::query
