tarn_library(oauth PUBLIC tarn_door tarn_identity)
