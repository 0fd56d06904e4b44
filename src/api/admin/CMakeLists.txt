tarn_library(admin PUBLIC tarn_door tarn_catalog tarn_identity)
