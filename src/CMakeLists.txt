# A folder may use only those listed before it.
foreach(folder base iceberg storage store access buckets catalog replicas bigquery scan snapshots
               query maintenance http vending env jobs api cli)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
