<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- A user's jar can bring a logback.xml too, and Logback would then print its own status. -->
  <statusListener class="ch.qos.logback.core.status.NopStatusListener"/>

  <appender name="text" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <filter class="dev.belfry.server.serve.StartFailureFilter"/>
    <encoder>
      <charset>UTF-8</charset>
      <!-- The job and run show only on a run's thread. A line break in a message cannot forge a line. -->
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %-5level %logger{0} %replace(%replace([job=%X{job} run=%X{run}] ){'^\[job= run=\] $', ''}%msg){'\p{Cc}', ' '}%n</pattern>
    </encoder>
  </appender>

  <appender name="json" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <filter class="dev.belfry.server.serve.StartFailureFilter"/>
    <encoder class="dev.belfry.server.serve.JsonLogEncoder"/>
  </appender>

  <logger name="com.zaxxer.hikari" level="ERROR"/>
  <logger name="io.javalin" level="WARN"/>
  <logger name="org.eclipse.jetty" level="WARN"/>
  <logger name="org.flywaydb" level="ERROR"/>
  <!-- At DEBUG it would log URLs and headers, with their secrets. -->
  <logger name="org.apache.hc" level="WARN"/>

  <root level="${BELFRY_LOG_LEVEL:-INFO}">
    <appender-ref ref="${BELFRY_LOG_FORMAT:-text}"/>
  </root>
</configuration>
