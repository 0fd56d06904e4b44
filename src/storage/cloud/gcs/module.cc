#include <memory>

#include "storage/cloud/gcs/gcs_client.h"

namespace tarn::storage {
namespace {

Result<std::unique_ptr<CloudClient>> OpenGcs(const ClientOptions& options) {
  return std::make_unique<GcsClient>(options);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const CloudModule kTarnCloudModule{TARN_VERSION, OpenGcs};

}  // namespace tarn::storage
