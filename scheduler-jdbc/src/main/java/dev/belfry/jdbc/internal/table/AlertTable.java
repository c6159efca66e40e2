package dev.belfry.jdbc.internal.table;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.lifecycle.Effect;
import dev.belfry.internal.policy.AlertGrouping;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.model.Alert;
import dev.belfry.model.Key;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Alert events, their grouping, and deliveries to each subscriber.
 *
 * <p>An event is inserted as PENDING. Publishing makes the latest event of each group PUBLISHED,
 * with the group's counts, and the others MERGED. Merged rows stay so that no event is raised
 * twice.
 */
public final class AlertTable {
  /** An alert to raise. Of those with the same type and subject, only the first is kept. */
  public record NewAlert(
      Alert.Type type,
      String subject,
      String message,
      @Nullable String jobKey,
      @Nullable Long run) {
    public static NewAlert of(StoredKeys keys, Effect.RaiseAlert alert) {
      String jobKey = keys.encode(alert.job());
      return new NewAlert(
          alert.type(), jobKey + " " + alert.subject(), alert.message(), jobKey, alert.run());
    }
  }

  private static final Sql RAISE =
      new Sql(
          """
          INSERT INTO belfry.alert (cluster, state, raised_at, subject, type, message, job_key, run)
          SELECT :cluster, 'PENDING', (SELECT belfry.now_us(:cluster) / 1000), n.type || ' ' || n.subject, n.type,
                 n.message, n.job_key, n.run
          FROM unnest(:subject::text[], :type::text[], :message::text[], :job_key::text[], :run::bigint[])
               n(subject, type, message, job_key, run)
          ON CONFLICT DO NOTHING
          """);

  /** A condition: whether the cluster has events that are not published yet. */
  public static final String HAS_PENDING =
      "EXISTS (SELECT FROM belfry.alert WHERE cluster = :cluster AND state = 'PENDING')";

  /** The groups that the pending events of some types form. Each has the id of its latest event. */
  private static final String PENDING_GROUPS =
      """
      SELECT max(id) AS id, sum(events)::bigint AS event_count, min(first_raised_at) AS first_raised_at,
             count(job_key) AS job_count,
             (array_agg(job_key ORDER BY events DESC, job_key) FILTER (WHERE job_key IS NOT NULL))[1:%1$d] AS job_keys,
             (array_agg(events ORDER BY events DESC, job_key) FILTER (WHERE job_key IS NOT NULL))[1:%1$d] AS job_events
      FROM (SELECT type, job_key, max(id) AS id, count(*) AS events, min(raised_at) AS first_raised_at,
                   count(*) OVER (PARTITION BY type) AS sources
            FROM belfry.alert WHERE cluster = :cluster AND state = 'PENDING' AND type = ANY (:types::text[])
            GROUP BY type, job_key, CASE WHEN job_key IS NULL THEN id END) source
      GROUP BY type, CASE WHEN sources <= %2$d THEN id END
      """
          .formatted(AlertGrouping.MAX_LISTED_JOBS, AlertGrouping.MAX_SEPARATE_ALERTS);

  /**
   * Opens the next window where the last has closed and events are pending. Of concurrent
   * publishers only one gets a window's row back, and it holds that row's lock until it commits.
   */
  private static final Sql OPEN_WINDOWS =
      new Sql(
          """
          INSERT INTO belfry.alert_window AS w (cluster, type, opened_at, length)
          SELECT DISTINCT :cluster, n.window_type, (SELECT belfry.real_ms()), :first_window::bigint
          FROM unnest(:types::text[], :window_types::text[]) n(type, window_type)
          WHERE EXISTS (SELECT FROM belfry.alert WHERE cluster = :cluster AND state = 'PENDING' AND type = n.type OFFSET 0)
            AND NOT EXISTS (SELECT FROM belfry.alert_window
                            WHERE cluster = :cluster AND type = n.window_type AND opened_at + length > belfry.real_ms())
          ORDER BY n.window_type
          ON CONFLICT (cluster, type) DO UPDATE
          SET opened_at = excluded.opened_at,
              length = CASE WHEN excluded.opened_at > w.opened_at + w.length + :quiet_period THEN excluded.length
                            ELSE least(2 * w.length, :max_window) END
          WHERE w.opened_at + w.length <= excluded.opened_at
          RETURNING type
          """);

  /** One statement, so that the events that it counts are exactly those that it marks. */
  private static final Sql PUBLISH =
      new Sql(
          """
          WITH groups AS MATERIALIZED (%s),
          marked AS (
              UPDATE belfry.alert a
              SET state = CASE WHEN a.id IN (SELECT id FROM groups) THEN 'PUBLISHED' ELSE 'MERGED' END,
                  (event_count, first_raised_at, job_count, job_keys, job_events) = (
                      SELECT event_count, first_raised_at, job_count, job_keys, job_events FROM groups g WHERE g.id = a.id)
              WHERE a.cluster = :cluster AND a.state = 'PENDING' AND a.type = ANY (:types::text[]))
          INSERT INTO belfry.delivery (cluster, subscriber, alert, due_at, expires_at)
          SELECT :cluster, s.name, groups.id, 0, belfry.real_ms() + 86400000
          FROM groups, belfry.subscriber s WHERE s.cluster = :cluster
          """
              .formatted(PENDING_GROUPS));

  public static final Sql SUBSCRIBE =
      new Sql(
          "INSERT INTO belfry.subscriber (cluster, name) VALUES (:cluster, :name) ON CONFLICT DO NOTHING");

  /** The delay before the next try is also this try's lease: 15 s, doubling up to 16 min. */
  public static final Sql TAKE =
      new Sql(
          """
          WITH taken AS (
              UPDATE belfry.delivery SET tries = tries + 1, due_at = belfry.real_ms() + (15000 << least(tries, 6))
              WHERE ctid = (SELECT ctid FROM belfry.delivery
                            WHERE cluster = :cluster AND subscriber = :name AND due_at <= belfry.real_ms()
                            ORDER BY alert LIMIT 1 FOR UPDATE SKIP LOCKED)
              RETURNING alert)
          SELECT id, type, raised_at, message, job_key, run, event_count, first_raised_at, job_count, job_keys, job_events::text[]
          FROM belfry.alert WHERE cluster = :cluster AND id = (SELECT alert FROM taken)
          """);

  public static final Sql DELIVERED =
      new Sql(
          "DELETE FROM belfry.delivery WHERE cluster = :cluster AND subscriber = :name AND alert = :alert");

  /** Pending events are listed in the groups that they would form now. */
  private static final Sql LIST =
      new Sql(
          """
          (SELECT id, type, raised_at, message, job_key, run, event_count, first_raised_at, job_count, job_keys, job_events::text[]
           FROM belfry.alert WHERE cluster = :cluster AND state = 'PUBLISHED' AND id < :before ORDER BY id DESC LIMIT :limit)
          UNION ALL
          SELECT g.id, a.*, g.event_count, g.first_raised_at, g.job_count, g.job_keys, g.job_events::text[]
          FROM (%s) g,
          LATERAL (SELECT type, raised_at, message, job_key, run FROM belfry.alert WHERE cluster = :cluster AND id = g.id LIMIT 1) a
          WHERE g.id < :before
          ORDER BY id DESC LIMIT :limit
          """
              .formatted(PENDING_GROUPS));

  private AlertTable() {}

  /** The alerts with ids below {@code before}, newest first. */
  public static List<Alert> list(Database database, long before, int limit) {
    return database.query(
        LIST.with("before", before).with("limit", limit).withStrings("types", listTypes(_ -> true)),
        AlertTable::read);
  }

  public static Alert read(Row row) throws SQLException {
    long id = row.getLong();
    Alert.Type type = Alert.Type.valueOf(row.getString());
    Instant raised = row.getInstant();
    String message = row.getString();
    Key job = StoredKeys.decodeNullable(row.getNullableString());
    Long run = row.getNullableLong();
    long count = requireNonNullElse(row.getNullableLong(), 1L);
    if (count == 1) {
      return new Alert(id, type, raised, message, job, run, null);
    }
    Instant firstRaised = row.getInstant();
    long jobCount = row.getLong();
    List<Alert.JobCount> jobs = new ArrayList<>();
    if (jobCount > 0) {
      List<String> jobKeys = row.getStrings();
      for (String events : row.getStrings()) {
        jobs.add(
            new Alert.JobCount(
                StoredKeys.decode(jobKeys.get(jobs.size())), Long.parseLong(events)));
      }
    }
    Alert.Group group = new Alert.Group(count, firstRaised, jobCount, jobs);
    boolean isOneJob = jobCount == 1;
    return new Alert(
        id,
        type,
        raised,
        AlertGrouping.formatMessage(type, group, message),
        isOneJob ? job : null,
        isOneJob ? run : null,
        group);
  }

  /**
   * Groups the pending events of the types whose window has closed, and queues their deliveries.
   */
  public static void publish(Tx tx) {
    List<String> windows =
        tx.query(
            OPEN_WINDOWS
                .with("first_window", AlertGrouping.FIRST_WINDOW.toMillis())
                .with("max_window", AlertGrouping.MAX_WINDOW.toMillis())
                .with("quiet_period", AlertGrouping.QUIET_PERIOD.toMillis())
                .withStrings("types", listTypes(_ -> true))
                .withStrings(
                    "window_types",
                    Stream.of(Alert.Type.values()).map(AlertTable::getWindow).toList()),
            Row::getString);
    if (!windows.isEmpty()) {
      tx.run(
          PUBLISH
              .call()
              .withStrings("types", listTypes(type -> windows.contains(getWindow(type)))));
    }
  }

  private static String getWindow(Alert.Type type) {
    return AlertGrouping.getWindowType(type).name();
  }

  private static List<String> listTypes(Predicate<Alert.Type> filter) {
    return Stream.of(Alert.Type.values()).filter(filter).map(Alert.Type::name).toList();
  }

  /** Only inserts rows, so concurrent completions share no lock. */
  public static void raise(Tx tx, List<NewAlert> alerts) {
    tx.runChunked(
        alerts,
        chunk ->
            RAISE
                .over(chunk)
                .stringColumn("subject", NewAlert::subject)
                .stringColumn("type", NewAlert::type)
                .stringColumn("message", NewAlert::message)
                .stringColumn("job_key", NewAlert::jobKey)
                .nullableLongColumn("run", NewAlert::run));
  }
}
