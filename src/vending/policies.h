#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/result.h"
#include "storage/coverage.h"

// A coverage in the words of the cloud that all its folders are in. What a cloud cannot say exactly
// fails with kUnsupported.

namespace tarn::vending {

constexpr std::size_t kMaxSessionPolicyBytes = 2048;  // Amazon's limit, and MinIO's.
constexpr std::size_t kMaxBoundaryRules = 10;         // Google's.

// `partition` is Amazon's, such as `aws-cn`, and empty for any other store.
Result<std::string> SessionPolicy(const storage::Coverage& coverage, std::string_view partition);

// Google's Credential Access Boundary.
Result<std::string> AccessBoundary(const storage::Coverage& coverage);

}  // namespace tarn::vending
