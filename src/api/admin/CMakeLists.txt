tarn_library(admin PUBLIC tarn_door tarn_catalog tarn_identity
             PRIVATE tarn_maintenance tarn_operations)
target_compile_definitions(tarn_admin PRIVATE TARN_VERSION="${PROJECT_VERSION}")
