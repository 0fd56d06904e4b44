find_package(azure-identity-cpp CONFIG REQUIRED)
find_package(azure-storage-blobs-cpp CONFIG REQUIRED)
tarn_cloud_module(azure Azure::azure-identity Azure::azure-storage-blobs)
