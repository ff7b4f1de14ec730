<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mqlab</groupId>
    <artifactId>example-apps</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>rocketmq-app</artifactId>
  <description>An example application on RocketMQ's push consumer.</description>

  <dependencies>
    <!-- Most of what the client declares serves only the broker. Without Logback it writes no log. -->
    <dependency>
      <groupId>org.apache.rocketmq</groupId>
      <artifactId>rocketmq-client</artifactId>
      <version>5.5.1</version>
      <exclusions>
        <exclusion><groupId>com.google.code.findbugs</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.google.guava</groupId><artifactId>listenablefuture</artifactId></exclusion>
        <exclusion><groupId>com.google.j2objc</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.squareup.okio</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>commons-beanutils</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>commons-digester</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>commons-logging</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>io.github.aliyunmq</groupId><artifactId>rocketmq-logback-classic</artifactId></exclusion>
        <exclusion><groupId>io.grpc</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>io.opentelemetry</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.tomcat</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.awaitility</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.checkerframework</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.reflections</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.rocksdb</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-handler</artifactId>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-handler-proxy</artifactId>
    </dependency>
  </dependencies>
</project>
