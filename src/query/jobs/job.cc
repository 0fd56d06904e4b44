#include "query/jobs/job.h"

#include <utility>

namespace tarn::query {

std::string_view ReasonOf(ErrorCode code) {
  using enum ErrorCode;
  // clang-format off
  switch (code) {
    case kInvalidArgument:
    case kContradictory:
    case kUnsupported:        return "invalidQuery";
    case kTooLarge:           return "resourcesExceeded";
    case kUnauthenticated:
    case kForbidden:          return "accessDenied";
    case kNotFound:
    case kNoSuchCatalog:
    case kNoSuchNamespace:
    case kNoSuchTable:
    case kNoSuchView:         return "notFound";
    case kAlreadyExists:      return "duplicate";
    case kNotEmpty:           return "resourceInUse";
    case kCommitConflict:
    case kPreconditionFailed: return "conflict";
    case kOverloaded:
    case kIo:
    case kCommitUnknown:
    case kInternal:           return "jobError";
  }
  // clang-format on
  std::unreachable();
}

ErrorCode CodeOf(std::string_view reason) {
  using enum ErrorCode;
  for (const ErrorCode code : {kForbidden, kNotFound, kAlreadyExists, kNotEmpty}) {
    if (ReasonOf(code) == reason) return code;
  }
  return kInvalidArgument;
}

Error Job::WhyNoRows(const access::Principal& caller) const {
  if (!ShowsRowsTo(caller)) {
    return {ErrorCode::kForbidden, "Only the job's owner may read its result"};
  }
  if (elsewhere) {
    return {ErrorCode::kOverloaded,
            fmt::format("The result of job {} is on another replica: the load balancer must send a "
                        "client's BigQuery requests to one",
                        id)};
  }
  return {ErrorCode::kNotFound,
          fmt::format("The result of job {} has expired: run the query again", id)};
}

}  // namespace tarn::query
