<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <!-- The parent lends its versions, formatter and linter. No application depends on mqlab. -->
  <parent>
    <groupId>io.mqlab</groupId>
    <artifactId>mqlab-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>example-apps</artifactId>
  <packaging>pom</packaging>
  <description>Example applications, each with a usual bug and its mended twin.</description>

  <modules>
    <module>kafka-streams</module>
    <module>rocketmq</module>
    <module>spring-kafka</module>
  </modules>

  <build>
    <finalName>app</finalName>
    <!-- Each jar's manifest points to its libraries, which are copied to lib/ beside it. -->
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib/</classpathPrefix>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
