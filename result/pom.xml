<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mqlab</groupId>
    <artifactId>mqlab-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>mqlab-result</artifactId>
  <description>What runs and studies found, as the values that their folders hold.</description>

  <dependencies>
    <dependency>
      <groupId>io.mqlab</groupId>
      <artifactId>mqlab-ability</artifactId>
    </dependency>
  </dependencies>
</project>
