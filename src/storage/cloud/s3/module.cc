#include <memory>
#include <mutex>

#include <aws/core/Aws.h>

#include "storage/cloud/s3/s3_client.h"

namespace tarn::storage {
namespace {

Result<std::unique_ptr<CloudClient>> OpenS3(const ClientOptions& options) {
  static std::once_flag initialised;
  std::call_once(initialised, [] { Aws::InitAPI({}); });
  return std::make_unique<S3Client>(options);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const CloudModule kTarnCloudModule{TARN_VERSION, OpenS3};

}  // namespace tarn::storage
