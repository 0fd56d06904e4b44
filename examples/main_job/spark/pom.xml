<?xml version="1.0" encoding="UTF-8"?>
<!-- The one jar that Spark needs to use an Iceberg catalog. Spark itself comes with pyspark. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>tarn.example</groupId>
  <artifactId>spark</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>org.apache.iceberg</groupId><artifactId>iceberg-spark-runtime-3.5_2.12</artifactId><version>1.11.0</version></dependency>
  </dependencies>
</project>
