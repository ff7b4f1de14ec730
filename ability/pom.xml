<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mqlab</groupId>
    <artifactId>mqlab-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>mqlab-ability</artifactId>
  <description>A plug-in's further abilities: diagnosis, reading users' files, cleaning and models.</description>

  <dependencies>
    <dependency>
      <groupId>io.mqlab</groupId>
      <artifactId>mqlab-api</artifactId>
    </dependency>
  </dependencies>
</project>
