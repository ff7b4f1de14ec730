<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.mqlab</groupId>
    <artifactId>mqlab-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>mqlab-rocketmq</artifactId>
  <description>Apache RocketMQ: clients, deployment and advice.</description>

  <properties>
    <netty.version>4.1.130.Final</netty.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.mqlab</groupId>
      <artifactId>mqlab-ability</artifactId>
    </dependency>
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
      <version>${netty.version}</version>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-handler-proxy</artifactId>
      <version>${netty.version}</version>
      <exclusions>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-http</artifactId></exclusion>
      </exclusions>
    </dependency>
    <!-- The client's own, older choice would displace the one that fetching brokers uses. -->
    <dependency>
      <groupId>commons-codec</groupId>
      <artifactId>commons-codec</artifactId>
      <version>1.18.0</version>
    </dependency>
    <dependency>
      <groupId>io.mqlab</groupId>
      <artifactId>mqlab-test-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
