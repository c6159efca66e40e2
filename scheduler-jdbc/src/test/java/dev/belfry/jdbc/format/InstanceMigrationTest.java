package dev.belfry.jdbc.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.spi.Instance;
import dev.belfry.spi.InstanceStatus;
import dev.belfry.spi.Store;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The migration converts the jobs in which the Spring starter of 0.1.0 kept its records. */
class InstanceMigrationTest {
  private static TestDatabase database;

  @BeforeAll
  static void loadFormat1() throws Exception {
    database = TestDatabase.create();
    for (String script : List.of("v1/dump.sql", "spring/v1.sql")) {
      try (InputStream in = InstanceMigrationTest.class.getResourceAsStream("/formats/" + script);
          Connection connection = database.dataSource().getConnection();
          Statement statement = connection.createStatement()) {
        statement.execute(new String(in.readAllBytes(), UTF_8));
      }
    }
    openStore("quartzScheduler").close();
  }

  @AfterAll
  static void dropDatabase() {
    database.close();
  }

  private static Store openStore(String cluster) {
    return PostgresStore.open(database.dataSource(), cluster);
  }

  private static List<Instance> listInstances(String cluster, String application) {
    try (Store store = openStore(cluster)) {
      return store.instances().list(application).stream().map(InstanceStatus::instance).toList();
    }
  }

  @Test
  void clusterNamesKeepTheirOwners() {
    try (Store opened = openStore("quartzScheduler");
        Store neverOpened = openStore("neverOpened");
        Store unowned = openStore("eu")) {
      assertThat(opened.instances().claimCluster("other")).isEqualTo("bank");
      assertThat(neverOpened.instances().claimCluster("other")).isEqualTo("shop");
      assertThat(unowned.instances().claimCluster("other")).isEqualTo("other");
    }
  }

  @Test
  void beansAndScheduledMethodsBelongToStoppedInstances() {
    Key accrue = new Key("scheduled:bank", "interest.accrue");
    assertThat(listInstances("quartzScheduler", "bank"))
        .allMatch(instance -> instance.phase() == Instance.Phase.STOPPED)
        .extracting(Instance::jobs, Instance::triggers)
        .containsExactly(
            tuple(Set.of(accrue), Set.of(accrue)),
            tuple(Set.of(Key.of("fees")), Set.of(Key.of("often"))));
    try (Store store = openStore("quartzScheduler")) {
      assertThat(store.catalog().job(accrue).orElseThrow().definition().data()).isEqualTo("{}");
      assertThat(store.catalog().trigger(accrue).orElseThrow().cursor().due())
          .isEqualTo(Instant.ofEpochMilli(1799456334408L));
    }
  }

  @Test
  void clusterAndApplicationNamesCanContainColons() {
    assertThat(listInstances("eu:west", "bank:v2"))
        .extracting(Instance::node, Instance::jobs)
        .containsExactly(tuple("pod-1", Set.of(new Key("值", "fees"))));
    assertThat(listInstances("eu", "west:shop"))
        .extracting(Instance::node, Instance::triggers)
        .containsExactly(tuple("pod-2", Set.of(Key.of("sweep"))));
  }

  @Test
  void theRecordsAndTheirClusterAreDeletedAndAUsersJobStays() throws Exception {
    try (Store store = openStore("eu");
        Connection connection = database.dataSource().getConnection();
        Statement statement = connection.createStatement();
        ResultSet registry =
            statement.executeQuery(
                "SELECT FROM belfry.cluster WHERE name = 'belfry-spring-applications'")) {
      assertThat(store.catalog().jobs(KeyQuery.ALL))
          .extracting(job -> job.definition().key())
          .containsExactly(new Key("beans:eu:roast", "daily"));
      assertThat(registry.next()).isFalse();
    }
  }
}
