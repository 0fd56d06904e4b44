tarn_library(sqlite PUBLIC tarn_store PRIVATE SQLite3::SQLite3)
