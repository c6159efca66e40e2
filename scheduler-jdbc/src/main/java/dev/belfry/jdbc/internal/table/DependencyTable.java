package dev.belfry.jdbc.internal.table;

import dev.belfry.internal.lifecycle.Effect;
import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.internal.policy.DependencyGraph;
import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.model.Attempt;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cause;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.StoredJob;
import dev.belfry.time.BusinessDates;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs run after which, and who has arrived for each scheduled time.
 *
 * <p>An arrival is stored with the upstream job's completion. Its row lock orders two upstream jobs
 * that end together, so the later one sees both and releases the dependent job, once.
 */
public final class DependencyTable {
  /** A row of the arrival table. */
  public record Arrival(
      String jobKey,
      Instant scheduled,
      @Nullable BusinessDates dates,
      @Nullable Instant due,
      UUID occurrence,
      List<String> arrived) {
    public static Arrival read(Row row) throws SQLException {
      return new Arrival(
          row.getString(),
          row.getInstant(),
          row.getNullableDates(),
          row.getNullableInstant(),
          row.getUuid(),
          row.getStrings());
    }

    /** The history row of this occurrence, if it will never run. */
    public Effect.RecordOccurrence toHistory(Outcome outcome, String reason) {
      return new Effect.RecordOccurrence(
          occurrence,
          StoredKeys.decode(jobKey),
          null,
          1,
          Cause.DEPENDENCY,
          outcome,
          scheduled,
          dates,
          reason,
          null,
          null,
          null,
          null,
          null);
    }

    public List<Key> missing(StoredKeys keys, JobDefinition job) {
      Set<String> present = Set.copyOf(arrived);
      return job.spec().options().after().stream()
          .filter(key -> !present.contains(keys.encode(key)))
          .toList();
    }
  }

  /**
   * Of upstream jobs in different zones or calendars, the latest date and the earliest previous one
   * count, so that the order in which they end does not matter.
   */
  private static final Sql ARRIVE =
      new Sql(
          """
          INSERT INTO belfry.arrival AS a (job_key, scheduled_at, due_at, business_date, previous_business_date, upstream_failed, arrived, changed_at)
          SELECT d.downstream, n.scheduled_at, max(n.due_at), max(n.business_date), min(n.previous_business_date),
              bool_or(n.due_at IS NOT NULL) FILTER (WHERE NOT n.succeeded),
                 coalesce(array_agg(DISTINCT n.job_key) FILTER (WHERE n.succeeded), '{}'), :now
          FROM unnest(:job_key::text[], :scheduled_at::bigint[], :due_at::bigint[], :succeeded::boolean[],
              :business_date::bigint[], :previous_business_date::bigint[])
               n(job_key, scheduled_at, due_at, succeeded, business_date, previous_business_date)
          JOIN LATERAL (SELECT downstream FROM belfry.dependency WHERE upstream = n.job_key OFFSET 0) d ON true
          GROUP BY 1, 2 ORDER BY 1, 2
          ON CONFLICT (job_key, scheduled_at) DO UPDATE
          SET arrived = ARRAY(SELECT DISTINCT unnest(a.arrived || excluded.arrived)), changed_at = excluded.changed_at,
              due_at = greatest(a.due_at, excluded.due_at), business_date = greatest(a.business_date, excluded.business_date),
              previous_business_date = least(a.previous_business_date, excluded.previous_business_date),
              upstream_failed = coalesce(excluded.upstream_failed, a.upstream_failed)
          WHERE NOT a.released
          RETURNING job_key, scheduled_at, business_date, previous_business_date, due_at, occurrence, arrived
          """);

  private static final Sql LOCK_WAITING =
      new Sql(
          """
          SELECT job_key, scheduled_at, business_date, previous_business_date, due_at, occurrence, arrived FROM belfry.arrival
          WHERE job_key = ANY (:job_keys::text[]) AND NOT released ORDER BY job_key, scheduled_at FOR UPDATE
          """);

  private static final Sql LOCK_COMPLETE =
      new Sql(
          """
          SELECT job_key, scheduled_at, business_date, previous_business_date, due_at, occurrence, arrived FROM belfry.arrival a
          WHERE job_key >= :low AND job_key < :high AND NOT released AND NOT EXISTS (
              SELECT FROM belfry.dependency d WHERE d.downstream = a.job_key AND d.upstream <> ALL (a.arrived) OFFSET 0)
          FOR UPDATE SKIP LOCKED
          """);

  private static final Sql RELEASE =
      new Sql(
          """
          UPDATE belfry.arrival a SET released = true, arrived = '{}'
          FROM unnest(:job_key::text[], :scheduled_at::bigint[]) n(job_key, scheduled_at)
          WHERE a.job_key = ANY (ARRAY[n.job_key]) AND a.scheduled_at = ANY (ARRAY[n.scheduled_at])
          """);

  private static final Sql UNLINK =
      new Sql("DELETE FROM belfry.dependency WHERE downstream = ANY (:job_keys::text[])");

  private static final Sql LINK =
      new Sql(
          """
          INSERT INTO belfry.dependency (downstream, upstream)
          SELECT * FROM unnest(:downstream::text[], :upstream::text[])
          """);

  private static final Sql ABOVE =
      new Sql(
          """
          WITH RECURSIVE edge(downstream, upstream) AS (
              SELECT downstream, upstream FROM belfry.dependency WHERE downstream = ANY (:job_keys::text[])
              UNION
              SELECT d.downstream, d.upstream FROM edge e,
              LATERAL (SELECT * FROM belfry.dependency WHERE downstream = e.upstream OFFSET 0) d)
          SELECT downstream, upstream FROM edge
          """);

  public static final Sql BELOW =
      new Sql(
          "SELECT downstream, upstream FROM belfry.dependency WHERE upstream = ANY (:job_keys::text[])");

  private static final Sql FORGET =
      new Sql(
          """
          WITH gone AS (DELETE FROM belfry.arrival WHERE job_key = ANY (:job_keys::text[]) RETURNING *)
          SELECT job_key, scheduled_at, business_date, previous_business_date, due_at, occurrence, arrived FROM gone WHERE NOT released
          """);

  private final StoredKeys keys;
  private final JobTable jobs;
  private final AttemptTable attempts;

  DependencyTable(StoredKeys keys, JobTable jobs, AttemptTable attempts) {
    this.keys = keys;
    this.jobs = jobs;
    this.attempts = attempts;
  }

  public static Map.Entry<Key, Key> edge(Row row) throws SQLException {
    return Map.entry(StoredKeys.decode(row.getString()), StoredKeys.decode(row.getString()));
  }

  /** Notes how occurrences ended. A failure is noted too, so that the wait can be seen. */
  public void arrive(Tx tx, List<Effect.NotifyDependents> ended) {
    if (!ended.isEmpty()) {
      Call call =
          ARRIVE
              .over(ended)
              .stringColumn("job_key", end -> keys.encode(end.job()))
              .instantColumn("scheduled_at", Effect.NotifyDependents::scheduled)
              .instantColumn("due_at", Effect.NotifyDependents::due)
              .dateColumns(end -> BusinessDates.applyDefault(end.dates(), end.scheduled()))
              .booleanColumn("succeeded", Effect.NotifyDependents::succeeded)
              .with("now", tx.now());
      Set<Instant> isManual =
          ended.stream()
              .filter(one -> one.due() == null)
              .map(Effect.NotifyDependents::scheduled)
              .collect(Collectors.toSet());
      releaseReady(tx, tx.query(call, Arrival::read), isManual::contains);
    }
  }

  /** {@code isManual} tells the scheduled times that an operator's action releases. */
  private void releaseReady(Tx tx, List<Arrival> arrivals, Predicate<Instant> isManual) {
    Map<String, JobRow> rows =
        jobs.read(tx, arrivals.stream().map(Arrival::jobKey).toList(), JobTable.LockMode.KEY_SHARE);
    List<Arrival> ready = new ArrayList<>();
    List<PendingAttempt> released = new ArrayList<>();
    for (Arrival arrival : arrivals) {
      JobRow row = rows.get(arrival.jobKey());
      StoredJob job = row == null ? null : row.stored();
      if (job != null
          && job.problem() == null
          && arrival.missing(keys, job.definition()).isEmpty()) {
        ready.add(arrival);
        Attempt attempt =
            Attempt.withoutTrigger(
                arrival.occurrence(),
                job.definition(),
                JobDefinition.NO_DATA,
                arrival.scheduled(),
                isManual.test(arrival.scheduled()) ? null : arrival.due(),
                Cause.DEPENDENCY,
                arrival.dates());
        released.add(PendingAttempt.of(attempt, tx.now()));
      }
    }
    tx.runChunked(
        ready,
        chunk ->
            RELEASE
                .over(chunk)
                .stringColumn("job_key", Arrival::jobKey)
                .instantColumn("scheduled_at", Arrival::scheduled));
    attempts.insert(tx, released, OnConflict.FAIL);
  }

  /**
   * Stores what these jobs now run after, and releases those that have nothing left to wait for.
   * Returns the waiting occurrences of jobs that no longer run after anything, which are dropped.
   */
  public List<Arrival> link(Tx tx, List<JobDefinition> changed) {
    if (changed.isEmpty()) {
      return List.of();
    }
    AdvisoryLocks.lockExclusive(tx, AdvisoryLocks.DEPENDENCIES, List.of((long) keys.cluster()));
    List<String> all = new ArrayList<>();
    List<String> unlinked = new ArrayList<>();
    List<Map.Entry<String, String>> edges = new ArrayList<>();
    for (JobDefinition job : changed) {
      String key = keys.encode(job.key());
      all.add(key);
      job.spec()
          .options()
          .after()
          .forEach(upstream -> edges.add(Map.entry(key, keys.encode(upstream))));
      if (job.spec().options().after().isEmpty()) {
        unlinked.add(key);
      }
    }
    Map<String, JobRow> upstreams =
        jobs.read(
            tx, edges.stream().map(Map.Entry::getValue).toList(), JobTable.LockMode.KEY_SHARE);
    for (Map.Entry<String, String> edge : edges) {
      if (!upstreams.containsKey(edge.getValue())) {
        throw BelfryException.notFound(
            "Job "
                + StoredKeys.decode(edge.getValue())
                + ", which "
                + StoredKeys.decode(edge.getKey())
                + " runs after,");
      }
    }
    tx.run(UNLINK.call().withStrings("job_keys", all));
    tx.runChunked(
        edges,
        chunk ->
            LINK.over(chunk)
                .stringColumn("downstream", Map.Entry::getKey)
                .stringColumn("upstream", Map.Entry::getValue));
    try {
      DependencyGraph.requireAcyclic(
          tx.query(ABOVE.call().withStrings("job_keys", all), DependencyTable::edge).stream()
              .collect(
                  Collectors.groupingBy(
                      Map.Entry::getKey,
                      TreeMap::new,
                      Collectors.mapping(Map.Entry::getValue, Collectors.toList()))));
    } catch (BelfryException e) {
      // The cycle can lead through jobs that a limited caller must not learn of.
      throw e.reason() != BelfryException.Reason.INVALID || ScopeContext.getScope().isAll()
          ? e
          : BelfryException.invalid("The option 'after' would make jobs wait for each other");
    }
    List<Arrival> dropped =
        tx.query(FORGET.call().withStrings("job_keys", unlinked), Arrival::read);
    releaseReady(
        tx,
        tx.query(LOCK_WAITING.call().withStrings("job_keys", all), Arrival::read),
        time -> true);
    return dropped;
  }

  /**
   * For jobs that are being deleted: refuses if others run after them, and returns what they waited
   * for.
   */
  public List<Arrival> unlink(Tx tx, List<String> jobKeys) {
    tx.run(UNLINK.call().withStrings("job_keys", jobKeys));
    Tx.Deferred<Arrival> dropped =
        tx.defer(FORGET.call().withStrings("job_keys", jobKeys), Arrival::read);
    Optional<Map.Entry<Key, Key>> edge =
        tx.queryFirst(BELOW.call().withStrings("job_keys", jobKeys), DependencyTable::edge);
    if (edge.isPresent()) {
      throw BelfryException.conflict(
          "Job "
              + edge.get().getValue()
              + " cannot be deleted: "
              + (ScopeContext.getScope().includesJob(edge.get().getKey())
                  ? "job " + edge.get().getKey()
                  : "a job of another group")
              + " runs after it");
    }
    return dropped.get();
  }

  /**
   * Releases the occurrences that the node which completed their last upstream run could not read.
   */
  public void releaseComplete(Tx tx) {
    releaseReady(
        tx,
        tx.query(StoredKeys.bindRange(LOCK_COMPLETE.call(), keys.rangeOfCluster()), Arrival::read),
        _ -> false);
  }
}
