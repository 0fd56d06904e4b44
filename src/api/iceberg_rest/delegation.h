#pragma once

#include <string>

#include "api/iceberg_rest/request.h"

namespace tarn::api::rest {

// What the protocol calls access delegation: vended credentials and remote signing.

// Whether the request asks for it, and the entry may have some to give. Never waits.
bool MayDelegate(const Request& request, const catalog::Metadata& metadata);

// The members that give it in a LoadTableResult, as JSON without the braces. Empty if there is
// none. Fails only with a fault.
Result<std::string> DelegationFor(const Request& request, const catalog::EntryName& name,
                                  const catalog::Metadata& metadata);

Reply LoadCredentials(const Request& request);
Reply SignRequest(const Request& request);

}  // namespace tarn::api::rest
