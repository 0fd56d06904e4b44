tarn_library(writing PUBLIC tarn_buckets tarn_rows tarn_snapshots tarn_text_rows)
add_subdirectory(text)
