<?xml version="1.0" encoding="UTF-8"?>
<job-scheduling-data xmlns="http://www.quartz-scheduler.org/xml/JobSchedulingData" version="2.0">
  <schedule>
    <job>
      <name>fromPlugin</name>
      <job-class>dev.belfry.spring.RecordingJob</job-class>
      <durability>true</durability>
      <recover>false</recover>
    </job>
  </schedule>
</job-scheduling-data>
