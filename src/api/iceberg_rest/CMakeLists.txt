tarn_library(iceberg_rest PUBLIC tarn_door tarn_catalog tarn_scan
             PRIVATE tarn_iceberg_json tarn_snapshots tarn_vending)
