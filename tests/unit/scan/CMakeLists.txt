tarn_test(scan tarn_scan tarn_iceberg_json tarn_test_stores roaring::roaring)
target_sources(scan_test PRIVATE ../catalog/fixture.cc)
