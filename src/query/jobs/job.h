#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include <boost/json/object.hpp>

#include "query/rows/workspace.h"
#include "store/query_jobs.h"

namespace tarn::query {

// What a job has while it runs.
struct JobContext {
  const access::Principal& caller;
  Workspace& workspace;
  std::stop_token stop;
  std::function<std::filesystem::path()> new_result_file;
};

// What it leaves, also when it fails halfway.
struct Product {
  boost::json::object statistics;  // BigQuery's, apart from the times.
  std::shared_ptr<const ResultRows> rows;
};

using Work = std::function<Status(const JobContext&, Product&)>;

struct JobRequest {
  std::string project;
  std::string id;
  std::string location;
  boost::json::object configuration;  // Kept to be shown.
  std::optional<std::chrono::milliseconds> timeout;
};

// A job at one moment.
struct Job : store::QueryJobRecord {
  std::shared_ptr<const ResultRows> rows;  // Null if there are none, or once they have expired.
  bool elsewhere = false;                  // Another replica runs it, or has run it.

  bool done() const { return ended.has_value(); }
  bool failed() const { return !error_reason.empty(); }

  bool ShowsRowsTo(const access::Principal& caller) const {
    return owner == caller.email || caller.is_administrator();
  }

  // For one that gave rows, and has none for this caller.
  Error WhyNoRows(const access::Principal& caller) const;
};

// BigQuery's word for an error, and back. Google's clients run a job again for the words that mean
// a fault, and a job that met one may have changed tables, so no fault gets such a word.
std::string_view ReasonOf(ErrorCode code);
ErrorCode CodeOf(std::string_view reason);

}  // namespace tarn::query
