add_subdirectory(door)
add_subdirectory(iceberg_rest)
add_subdirectory(bigquery)
add_subdirectory(biglake)
add_subdirectory(oauth)
add_subdirectory(iam)
add_subdirectory(admin)
add_subdirectory(gcs)
add_subdirectory(dataproc)
add_subdirectory(console)
tarn_library(api
  PUBLIC tarn_http tarn_identity
  PRIVATE tarn_admin tarn_biglake tarn_bigquery_door tarn_clouds tarn_console_door tarn_dataproc
          tarn_gcs tarn_iam tarn_iceberg_rest tarn_maintenance tarn_oauth tarn_operations
          tarn_postgres tarn_replicas tarn_sqlite tarn_vending)
