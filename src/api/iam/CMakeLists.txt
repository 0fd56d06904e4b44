tarn_library(iam PUBLIC tarn_door tarn_catalog tarn_identity)
