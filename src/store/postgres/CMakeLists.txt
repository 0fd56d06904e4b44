tarn_library(postgres PUBLIC tarn_store PRIVATE tarn_sqlite PostgreSQL::PostgreSQL)
