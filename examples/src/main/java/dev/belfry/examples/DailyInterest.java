package dev.belfry.examples;

import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.NodeSettings;
import dev.belfry.NonRetryableException;
import dev.belfry.RunContext;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.jdbc.ConnectionPool;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.time.Misfire;
import dev.belfry.time.OnExcluded;
import dev.belfry.trigger.BelfrySchedule;
import dev.belfry.trigger.BusinessCalendar;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Date;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.SchedulerException;
import org.quartz.Trigger;

/**
 * A bank's node that accrues interest exactly once for each day, in order and in shards that are
 * spread over the nodes, and then reconciles that day.
 *
 * <p>Start it any number of times with a JDBC URL, a cluster's name and a node's name, on a
 * database that has {@link #SCHEMA}. Any of the nodes can be killed at any moment.
 */
public final class DailyInterest {
  public static final String SCHEMA =
      """
      CREATE TABLE IF NOT EXISTS account (id bigint PRIMARY KEY, opening numeric NOT NULL, balance numeric NOT NULL);
      CREATE TABLE IF NOT EXISTS accrual (account bigint NOT NULL, day date NOT NULL, amount numeric NOT NULL);
      CREATE TABLE IF NOT EXISTS reconciled (day date NOT NULL)
      """;

  private static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");
  private static final BigDecimal DAILY_RATE = new BigDecimal("0.0001");

  private static final int SHARD_COUNT = 4;

  private static final String ACCRUE =
      """
      WITH earned AS (
          INSERT INTO accrual SELECT id, ?, round(balance * ?, 2) FROM account WHERE id % ? = ? RETURNING *)
      UPDATE account SET balance = balance + amount FROM earned WHERE id = earned.account
      """;

  /** Adds its row only if each account has one accrual for the day and a balance that adds up. */
  private static final String RECONCILE =
      """
      INSERT INTO reconciled SELECT day FROM (SELECT ?::date AS day) d WHERE NOT EXISTS (
        SELECT FROM account a
        WHERE (SELECT count(*) FROM accrual WHERE account = a.id AND day = d.day) <> 1
           OR balance <> opening + (SELECT sum(amount) FROM accrual WHERE account = a.id))
      """;

  private final DataSource database;

  private DailyInterest(DataSource database) {
    this.database = database;
  }

  public static void main(String[] arguments) throws SchedulerException {
    DataSource database =
        ConnectionPool.open(arguments[0], null, null, ConnectionPool.DEFAULT_SIZE);
    Belfry belfry =
        BelfrySchedulerFactory.builder(database)
            .cluster(arguments[1])
            .settings(new NodeSettings().name(arguments[2]).workers(4))
            .build();
    DailyInterest bank = new DailyInterest(database);
    belfry.handle("accrue", bank::accrue);
    belfry.handle("reconcile", bank::reconcile);
    belfry.addAlertListener("console", alert -> System.err.println(alert.message()));
    declareJobs(belfry);
    belfry.start();
    Runtime.getRuntime().addShutdownHook(new Thread(belfry::close));
    System.out.println("Node " + arguments[2] + " is running");
  }

  /**
   * Every node declares the same jobs at each start. What is unchanged keeps its next fire time.
   */
  private static void declareJobs(Belfry belfry) throws SchedulerException {
    BusinessCalendar workingDays =
        new BusinessCalendar(ZONE)
            .holidays(LocalDate.of(2026, 10, 1), LocalDate.of(2026, 10, 2))
            .workdays(LocalDate.of(2026, 10, 10));
    belfry.addCalendar("bank", workingDays, true, true);

    // Every day earns interest. That of a closed day is posted on the next working day, and days
    // that were missed are all made up, oldest first.
    Trigger midnight =
        newTrigger()
            .withIdentity("midnight")
            .startAt(Date.from(belfry.cluster().now()))
            .withSchedule(
                BelfrySchedule.cron("@daily")
                    .inZone(ZONE)
                    .calendars("bank")
                    .onExcluded(OnExcluded.NEXT)
                    .misfire(Misfire.FIRE_ALL))
            .build();

    // A day starts only once the day before it has succeeded, so interest compounds in order.
    JobOptions ordered =
        JobOptions.NONE
            .withOverlap(Overlap.ORDERED)
            .withRetry(Retry.of(5, Duration.ofSeconds(30)))
            .withTimeout(Duration.ofMinutes(10));
    JobDetail accrue =
        BelfryJob.of("accrue", ordered.withShards(SHARD_COUNT))
            .withIdentity("accrue")
            .requestRecovery()
            .build();
    JobDetail reconcile =
        BelfryJob.of("reconcile", ordered.withAfter(Key.of("accrue")))
            .withIdentity("reconcile")
            .requestRecovery()
            .build();
    belfry.declare("daily-interest", Map.of(accrue, Set.of(midnight), reconcile, Set.of()));
  }

  /** A shard's postings and its completion commit together, so neither exists without the other. */
  private void accrue(JobExecutionContext context) throws JobExecutionException {
    RunContext run = RunContext.of(context);
    try (Connection connection = Jdbc.begin(database)) {
      int accountCount =
          Jdbc.update(
              connection,
              ACCRUE,
              run.businessDate(),
              DAILY_RATE,
              run.shardCount(),
              run.shardIndex());
      run.log("Accrued " + accountCount + " accounts");
      run.completeIn(connection);
      connection.commit();
    } catch (SQLException e) {
      throw new JobExecutionException(e);
    }
  }

  private void reconcile(JobExecutionContext context) throws JobExecutionException {
    RunContext run = RunContext.of(context);
    try (Connection connection = Jdbc.begin(database)) {
      if (Jdbc.update(connection, RECONCILE, run.businessDate()) == 0) {
        throw new NonRetryableException("The books do not add up for " + run.businessDate());
      }
      run.completeIn(connection);
      connection.commit();
    } catch (SQLException e) {
      throw new JobExecutionException(e);
    }
  }
}
