package dev.belfry.server.faults;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import java.io.IOException;
import java.time.Duration;
import javax.sql.DataSource;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;

/** What the jobs of one node need. A remote worker has no pool. */
record JobEnvironment(
    String name,
    Ledger ledger,
    Ledger.Appender starts,
    Ledger.Appender ends,
    Ledger.Appender reads,
    Ledger.Appender steps,
    DataSource pool)
    implements AutoCloseable {
  private static final String KEY = "site";

  static NodeSettings settings(String name, Duration lease) {
    return new NodeSettings().name(name).lease(lease).queue(Kind.PAYMENTS, 6);
  }

  static JobEnvironment install(Belfry node, Ledger ledger, DataSource pool)
      throws IOException, SchedulerException {
    JobEnvironment environment =
        new JobEnvironment(
            node.getSchedulerInstanceId(),
            ledger,
            ledger.open(Ledger.STARTS),
            ledger.open(Ledger.ENDS),
            ledger.open(Ledger.READS),
            ledger.open(Ledger.STEPS),
            pool);
    node.getContext().put(KEY, environment);
    return environment;
  }

  static JobEnvironment of(Scheduler node) throws SchedulerException {
    return (JobEnvironment) node.getContext().get(KEY);
  }

  @Override
  public void close() throws IOException {
    starts.close();
    ends.close();
    reads.close();
    steps.close();
  }
}
