#include <exception>
#include <memory>

#include "storage/cloud/azure/azure_client.h"

namespace tarn::storage {
namespace {

Result<std::unique_ptr<CloudClient>> OpenAzure(const ClientOptions& options) {
  try {
    return std::make_unique<AzureClient>(options);
  } catch (const std::exception& error) {
    return Fail(ErrorCode::kUnauthenticated, "{}", error.what());
  }
}

}  // namespace

extern "C"
    [[gnu::visibility("default")]] const CloudModule kTarnCloudModule{TARN_VERSION, OpenAzure};

}  // namespace tarn::storage
