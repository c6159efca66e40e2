package dev.belfry.internal.config;

/** Where {@code org.quartz.jobStore.class} would have made Quartz keep its jobs. */
public enum JobStoreKind {
  RAM,
  /** In the {@code DataSource} of Spring's {@code SchedulerFactoryBean}. */
  SPRING_DATA_SOURCE,
  /** In the data source that {@code org.quartz.jobStore.dataSource} names. */
  QUARTZ_DATA_SOURCE
}
