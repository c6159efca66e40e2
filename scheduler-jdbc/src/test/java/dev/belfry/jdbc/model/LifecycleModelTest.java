package dev.belfry.jdbc.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.ConnectionPool;
import dev.belfry.model.Overlap;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Random sequences keep the lifecycle's promises. Give {@code -Dbelfry.test.seeds} for more. */
@Execution(ExecutionMode.CONCURRENT)
class LifecycleModelTest {
  private static final int SEED_COUNT = Integer.getInteger("belfry.test.seeds", 3);
  private static final int STEP_COUNT = 200;

  private static final List<Overlap> OVERLAPS =
      List.of(Overlap.ORDERED, Overlap.WAIT, Overlap.ALLOW);
  private static final int FEATURE_STEP_COUNT = 100;

  private static TestDatabase database;
  private static HikariDataSource pool;

  @BeforeAll
  static void createDatabase() throws Exception {
    database = TestDatabase.create();
    pool = ConnectionPool.open(database.url(), null, null, 6);
    StoreSubject.freezeClocks(pool);
  }

  @AfterAll
  static void dropDatabase() throws Exception {
    pool.close();
    database.close();
  }

  @Test
  void theStateMachineRunsEachTimeOnceAndHonoursEditsAndPauses() {
    int startCount =
        IntStream.range(0, 30 * SEED_COUNT)
            .map(seed -> new RandomSequence(seed, List.of()).run(STEP_COUNT))
            .sum();

    assertThat(startCount).isGreaterThan(1_000);
  }

  @Test
  void theStoreAgreesWithTheStateMachineAfterEachStep() throws Exception {
    for (int seed = 0; seed < SEED_COUNT; seed++) {
      try (StoreSubject store = new StoreSubject(pool, "seed-" + seed)) {
        assertThat(new RandomSequence(seed, List.of(store)).run(STEP_COUNT)).isPositive();
      }
    }
  }

  @Test
  void combinedFeaturesDoTheWorkOfEachDateOnce() throws Exception {
    for (int seed = 0; seed < SEED_COUNT; seed++) {
      try (StoreSubject store = new StoreSubject(pool, "features-" + seed)) {
        new FeatureSequence(seed, OVERLAPS.get(seed % OVERLAPS.size()), store)
            .run(FEATURE_STEP_COUNT);
      }
    }
  }
}
