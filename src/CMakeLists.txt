# A folder may use only those listed before it.
foreach(folder base iceberg storage store access buckets catalog replicas bigquery scan snapshots
               query maintenance operations http vending env jobs api cli)
  add_subdirectory(${folder})
endforeach()
