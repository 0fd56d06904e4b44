tarn_test(simulation tarn_catalog tarn_iceberg_avro tarn_iceberg_json tarn_sqlite SQLite3::SQLite3)
# Tarn's own calls of these go to interception.cc. The last is tarn::NewUuid.
foreach(symbol mkdirat openat read unlinkat write _ZN4tarn7NewUuidB5cxx11Ev)
  target_link_options(simulation_test PRIVATE LINKER:--wrap=${symbol})
endforeach()
