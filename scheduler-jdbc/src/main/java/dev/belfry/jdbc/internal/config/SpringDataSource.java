package dev.belfry.jdbc.internal.config;

import static java.util.Objects.requireNonNullElse;

import javax.sql.DataSource;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;

/**
 * The data source of the {@link SchedulerFactoryBean} that is calling the factory. Spring is
 * optional, so this class is loaded only if the properties name Spring's job store.
 */
public final class SpringDataSource {
  private SpringDataSource() {}

  public static OpenedDataSource open() {
    DataSource transactional = SchedulerFactoryBean.getConfigTimeDataSource();
    if (transactional == null) {
      throw new IllegalArgumentException(
          "org.quartz.jobStore.class is Spring's LocalDataSourceJobStore, which needs the dataSource of a SchedulerFactoryBean");
    }
    return new OpenedDataSource(
        SpringTransactions.unwrapDataSource(
            requireNonNullElse(
                SchedulerFactoryBean.getConfigTimeNonTransactionalDataSource(), transactional)),
        () -> SpringTransactions.findCurrentConnection(transactional),
        () -> {});
  }
}
