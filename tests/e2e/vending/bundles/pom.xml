<?xml version="1.0" encoding="UTF-8"?>
<!-- The SDKs that Iceberg's S3FileIO and GCSFileIO need. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>tarn.test</groupId>
  <artifactId>bundles</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>org.apache.iceberg</groupId><artifactId>iceberg-aws-bundle</artifactId><version>1.11.0</version></dependency>
    <dependency><groupId>org.apache.iceberg</groupId><artifactId>iceberg-gcp-bundle</artifactId><version>1.11.0</version></dependency>
  </dependencies>
</project>
