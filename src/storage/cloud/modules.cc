#include "storage/cloud/modules.h"

#include <utility>

#include <dlfcn.h>

#include "storage/cloud_settings.h"

namespace tarn::storage {
namespace {

std::string_view ModuleFile(Cloud cloud) {
  switch (cloud) {
    case Cloud::kS3:
      return "cloud-s3.so";
    case Cloud::kGoogle:
      return "cloud-gcs.so";
    case Cloud::kAzure:
      return "cloud-azure.so";
  }
  std::unreachable();
}

}  // namespace

Result<std::unique_ptr<CloudClient>> CloudModules::Open(Cloud cloud,
                                                        const Properties& settings) const {
  const std::filesystem::path file = folder / ModuleFile(cloud);
  // Never closed, since the SDKs keep threads and global state.
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* symbol = library == nullptr ? nullptr : dlsym(library, "kTarnCloudModule");
  if (symbol == nullptr) return Fail(ErrorCode::kIo, "cannot load a module: {}", dlerror());
  const auto& module = *static_cast<const CloudModule*>(symbol);
  if (std::string_view(module.version) != TARN_VERSION) {
    return Fail(ErrorCode::kIo, "{} belongs to Tarn {}; restart the server after an upgrade",
                file.native(), module.version);
  }
  return module.open({.settings = settings,
                      .timeout = TimeoutOf(settings),
                      .retries = RetriesOf(settings),
                      .authorities = authorities});
}

}  // namespace tarn::storage
