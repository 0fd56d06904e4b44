tarn_test(snapshots tarn_snapshots tarn_iceberg_json tarn_test_stores)
target_sources(snapshots_test PRIVATE ../catalog/fixture.cc)
