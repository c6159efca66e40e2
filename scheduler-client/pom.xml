<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.belfry</groupId>
    <artifactId>belfry-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>scheduler-client</artifactId>
  <description>The store over HTTP: the Java client and remote workers.</description>
  <dependencies>
    <dependency>
      <groupId>dev.belfry</groupId>
      <artifactId>scheduler-core</artifactId>
    </dependency>
    <dependency>
      <!-- The JDK's parser of times took a fifth of all the CPU that remote workers used. -->
      <groupId>com.ethlo.time</groupId>
      <artifactId>itu</artifactId>
      <version>1.17.0</version>
    </dependency>
  </dependencies>
</project>
