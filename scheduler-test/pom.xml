<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.belfry</groupId>
    <artifactId>belfry-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>scheduler-test</artifactId>
  <description>A real scheduler with a movable clock, for testing jobs.</description>
  <dependencies>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>scheduler-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>db-embedded</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
