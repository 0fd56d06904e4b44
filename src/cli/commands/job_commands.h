#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "cli/client/admin_client.h"
#include "cli/client/terminal.h"

// The commands on Dataproc's clusters, and on its jobs and batches, which here are both jobs.
namespace tarn::cli {

struct Regions {
  std::optional<std::string> project;
  std::string region;  // Empty for all of them.
};

struct ListJobs : Regions {
  std::size_t limit = 50;
};
struct JobChoice : Regions {
  std::string id;
};
struct ShowJob : JobChoice {};
struct CancelJob : JobChoice {};
struct ShowJobOutput : JobChoice {
  bool follow = false;
};

struct ListClusters : Regions {};
struct DeleteCluster : JobChoice {};

Result<Answer> Execute(const ListJobs& command, AdminClient& client);
Result<Answer> Execute(const ShowJob& command, AdminClient& client);
Result<Answer> Execute(const CancelJob& command, AdminClient& client);

// If it follows a job that then does not succeed, it fails too.
Status Execute(const ShowJobOutput& command, AdminClient& client, Terminal& terminal);

Result<Answer> Execute(const ListClusters& command, AdminClient& client);

// Returns when it is gone.
Status Execute(const DeleteCluster& command, AdminClient& client, Terminal& terminal);

}  // namespace tarn::cli
