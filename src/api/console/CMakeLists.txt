tarn_library(console_door PUBLIC tarn_door)
