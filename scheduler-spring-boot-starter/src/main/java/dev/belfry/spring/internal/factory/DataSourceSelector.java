package dev.belfry.spring.internal.factory;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.jdbc.internal.config.DataSourceKeys;
import dev.belfry.jdbc.internal.config.OpenedDataSource;
import dev.belfry.jdbc.internal.config.SpringTransactions;
import dev.belfry.spring.internal.config.FactoryBeanSettings;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.quartz.SchedulerConfigException;
import org.quartz.simpl.RAMJobStore;
import org.springframework.context.ApplicationContext;

/**
 * Selects the database of a scheduler that is not a remote worker. A temporary one is used only on
 * request, so that a misconfigured application never loses its jobs at exit.
 */
record DataSourceSelector(
    String beanName, FactoryBeanSettings bean, ApplicationContext context, boolean temporary) {
  private static final String TEMPORARY_REMEDY =
      "For a test, add dev.belfry:db-embedded to the class path and set belfry.temporary-database=true, which gives a private database that is deleted at exit.";

  /** {@code dataSources} owns whatever this opens. */
  OpenedDataSource open(DataSourceKeys dataSources) throws SchedulerConfigException {
    if (!temporary && bean.usesQuartzDataSource()) {
      return dataSources.open();
    }
    dataSources.openWithoutStore();
    if (temporary) {
      return dataSources.openTemporary("belfry.temporary-database=true");
    }
    DataSource configured = bean.getDataSource();
    DataSource transactional =
        configured != null ? configured : context.getBeanProvider(DataSource.class).getIfUnique();
    String problem =
        "add spring-boot-starter-jdbc and spring.datasource.url, mark one DataSource @Primary, or set belfry.remote.url";
    if (transactional != null) {
      DataSource source =
          SpringTransactions.unwrapDataSource(
              requireNonNullElse(
                  bean.getField("nonTransactionalDataSource", DataSource.class), transactional));
      String product = getProductName(source);
      if (product.equals("PostgreSQL")) {
        return new OpenedDataSource(
            source, () -> SpringTransactions.findCurrentConnection(transactional), () -> {});
      }
      problem = "its DataSource is " + product;
    }
    if (bean.hasJobStoreClass(RAMJobStore.class)) {
      return dataSources.openTemporary("org.quartz.jobStore.class=RAMJobStore");
    }
    throw new SchedulerConfigException(
        "Belfry needs PostgreSQL for the scheduler '%s': %s. %s"
            .formatted(beanName, problem, TEMPORARY_REMEDY));
  }

  private String getProductName(DataSource source) throws SchedulerConfigException {
    try (Connection connection = source.getConnection()) {
      return connection.getMetaData().getDatabaseProductName();
    } catch (SQLException e) {
      throw new SchedulerConfigException(
          "The scheduler '%s' cannot connect to its DataSource: %s"
              .formatted(beanName, e.getMessage()),
          e);
    }
  }
}
