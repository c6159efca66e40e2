<!-- This name takes precedence over the logback.xml of the server, which is on the class path too. -->
<configuration>
  <!-- Standard output is for the table alone. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%level %logger{0}: %msg%n%ex{3}</pattern>
    </encoder>
  </appender>
  <!-- The retries feature fails thousands of jobs on purpose. The ledger catches any other failure. -->
  <logger name="dev.belfry.internal.facade.Firing" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
