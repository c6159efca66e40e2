package dev.belfry.spring.internal.factory;

import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.spi.Store;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Chooses the cluster of a scheduler that was given no name.
 *
 * <p>Spring names such a scheduler after its bean, so its imported jobs are in the cluster of that
 * name. But every Boot application has the same bean name, so the first to start owns the cluster.
 */
final class DefaultClusterResolver {
  private static final Logger LOG = LoggerFactory.getLogger(DefaultClusterResolver.class);

  private DefaultClusterResolver() {}

  /**
   * Returns the cluster's name.
   *
   * @param persistent whether Quartz kept this scheduler in tables. Applications may have shared
   *     those on purpose, so the user has to say whether they still do.
   */
  static String resolve(
      DataSource source, String beanName, String application, boolean persistent) {
    String owner;
    try (Store store = PostgresStore.open(source, beanName)) {
      owner = store.instances().claimCluster(application);
    }
    if (owner.equals(application)) {
      return beanName;
    }
    String message =
        "The cluster '%s' belongs to the application '%s', and this is '%s'. Set spring.quartz.scheduler-name to '%s' to share its jobs, or to another name for a separate cluster."
            .formatted(beanName, owner, application, beanName);
    if (persistent) {
      throw new IllegalStateException(message);
    }
    String separateCluster = beanName + "-" + application;
    LOG.warn("{} Using the cluster '{}'.", message, separateCluster);
    return separateCluster;
  }
}
