find_package(google_cloud_cpp_storage CONFIG REQUIRED)
tarn_cloud_module(gcs google-cloud-cpp::storage)
