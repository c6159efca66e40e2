package dev.belfry.spring;

import static dev.belfry.spring.TestApplications.awaitEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.Belfry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.JobKey;
import org.quartz.SchedulerException;

/** A test context whose DataSource is H2. */
class TemporaryDatabaseTest {
  private static final String H2 = "spring.datasource.url=jdbc:h2:mem:bank";

  @RegisterExtension final TestApplications apps = new TestApplications();

  @Test
  void withoutARequestTheStartFailsAndNamesTheSetting() {
    assertThatThrownBy(() -> apps.start(H2))
        .hasStackTraceContaining("its DataSource is H2")
        .hasStackTraceContaining("belfry.temporary-database=true");
  }

  @Test
  void theSettingAndRamJobStoreEachGiveAPrivateDatabase() throws SchedulerException {
    Belfry first =
        apps.startScheduler(H2, QuartzBeansTest.Hourly.class, "belfry.temporary-database=true");
    awaitEvent("sweep", 1);

    Belfry second =
        apps.startScheduler(
            H2, "spring.quartz.properties.org.quartz.jobStore.class=org.quartz.simpl.RAMJobStore");

    assertThat(second.getSchedulerName()).isEqualTo(first.getSchedulerName());
    assertThat(second.checkExists(new JobKey("sweep"))).isFalse();
  }
}
