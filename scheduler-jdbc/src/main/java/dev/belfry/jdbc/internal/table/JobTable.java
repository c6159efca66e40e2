package dev.belfry.jdbc.internal.table;

import static dev.belfry.jdbc.internal.sql.Call.nullIfDefault;
import static java.util.Objects.requireNonNull;

import dev.belfry.internal.lifecycle.JobSnapshot;
import dev.belfry.internal.lifecycle.Snapshot;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The job table. Its rows are also the locks that keep triggers consistent with their job: adding a
 * trigger takes a key-share lock, editing or deleting the job an exclusive one, and the claims and
 * completions of a non-concurrent job are serialised by a no-key-update lock.
 */
public final class JobTable {
  /** How rows are locked as they are read. */
  public enum LockMode {
    NONE(""),
    /** The job is neither edited nor deleted meanwhile. */
    KEY_SHARE("FOR KEY SHARE"),
    /** Excludes edits, claims and completions, but not the adding of triggers. */
    NO_KEY_UPDATE("FOR NO KEY UPDATE"),
    NO_KEY_UPDATE_SKIP_LOCKED("FOR NO KEY UPDATE SKIP LOCKED"),
    UPDATE("FOR UPDATE"),
    UPDATE_SKIP_LOCKED("FOR UPDATE SKIP LOCKED");

    private final String clause;

    LockMode(String clause) {
      this.clause = clause;
    }
  }

  private static final Map<LockMode, Sql> SELECTS =
      Arrays.stream(LockMode.values())
          .collect(
              Collectors.toMap(
                  mode -> mode,
                  mode ->
                      new Sql(
                          "SELECT %s FROM belfry.job j WHERE j.key = ANY (:keys::text[]) ORDER BY j.key %s"
                              .formatted(JobRow.COLUMNS, mode.clause))));

  private static final String INSERT =
      """
      INSERT INTO belfry.job (key, spec, data, description, durable, paused, sole_trigger, version, origin, deadline)
      SELECT key, coalesce(spec, :usual_spec), coalesce(data, '{}'), description, durable, false, sole_trigger,
          (SELECT nextval('belfry.definition_version')), origin, deadline
      FROM (SELECT unnest(:key::text[]) AS key, unnest(:spec::text[]) AS spec, unnest(:data::text[]) AS data,
          unnest(:description::text[]) AS description, unnest(:durable::boolean[]) AS durable,
          unnest(:sole_trigger::uuid[]) AS sole_trigger, unnest(:origin::text[]) AS origin,
          unnest(:deadline::bigint[]) AS deadline) n
      """;

  private static final Sql INSERT_OR_FAIL = new Sql(INSERT);
  private static final Sql INSERT_OR_REPORT =
      new Sql(INSERT + "ON CONFLICT DO NOTHING RETURNING key");

  private static final Sql UPDATE_DEFINITION =
      new Sql(
          """
          UPDATE belfry.job j SET spec = coalesce(n.spec, :usual_spec), data = coalesce(n.data, '{}'),
              saved_data = n.saved_data, description = n.description, durable = n.durable, sole_trigger = NULL,
              version = coalesce(n.version, nextval('belfry.definition_version')), origin = n.origin,
              declared = n.declared, deadline = n.deadline
          FROM unnest(:key::text[], :spec::text[], :data::text[], :saved_data::text[], :description::text[],
              :durable::boolean[], :version::bigint[], :origin::text[], :declared::text[], :deadline::bigint[])
              n(key, spec, data, saved_data, description, durable, version, origin, declared, deadline)
          WHERE j.key = ANY (ARRAY[n.key])
          """);

  private static final Sql UPDATE_RUN_STATE =
      new Sql(
          """
          UPDATE belfry.job j SET failing = n.failing, saved_data = coalesce(n.saved_data, j.saved_data),
              data_version = CASE WHEN n.saved_data IS NULL THEN j.data_version ELSE nextval('belfry.definition_version') END
          FROM unnest(:key::text[], :saved_data::text[], :failing::boolean[]) n(key, saved_data, failing)
          WHERE j.key = ANY (ARRAY[n.key])
          """);

  private static final Sql NOTE_NEW_TRIGGERS =
      new Sql(
          """
          UPDATE belfry.job SET sole_trigger = NULL, has_timers = has_timers OR key = ANY (:with_timers::text[])
          WHERE key = ANY (:keys::text[])
          """);

  private static final Sql DELETE =
      new Sql("DELETE FROM belfry.job WHERE key = ANY (:keys::text[])");

  private static final String GOES_WITH_TRIGGERS =
      "j.key = ANY (:keys::text[]) AND NOT j.durable AND NOT j.has_timers";

  private static final String IS_ORPHAN =
      GOES_WITH_TRIGGERS
          + " AND NOT EXISTS (SELECT FROM belfry.trigger t WHERE t.job_key = j.key AND t.kind = 'TRIGGER' OFFSET 0)";

  private static final Sql LOCK_NON_DURABLE =
      new Sql(
          "SELECT FROM belfry.job j WHERE %s ORDER BY j.key FOR NO KEY UPDATE"
              .formatted(GOES_WITH_TRIGGERS));

  private static final Sql LOCK_ORPHANS =
      new Sql("SELECT FROM belfry.job j WHERE %s ORDER BY j.key FOR UPDATE".formatted(IS_ORPHAN));

  private static final Sql DELETE_ORPHANS =
      new Sql("DELETE FROM belfry.job j WHERE %s RETURNING j.key".formatted(IS_ORPHAN));

  private static final Sql LOCK_DURABLE_JOBS_OF =
      new Sql(
          """
          SELECT FROM belfry.job
          WHERE key = ANY (ARRAY(SELECT job_key FROM belfry.trigger WHERE key = ANY (:keys::text[]))) AND durable
          ORDER BY key FOR KEY SHARE
          """);

  private static final Sql KEYS_BY_ORIGIN =
      new Sql("SELECT key FROM belfry.job WHERE origin = :origin AND starts_with(key, :prefix)");

  private final StoredKeys keys;

  JobTable(StoredKeys keys) {
    this.keys = keys;
  }

  public static Call select(Collection<String> jobKeys, LockMode lockMode) {
    return requireNonNull(SELECTS.get(lockMode)).call().withStrings("keys", jobKeys);
  }

  /** The rows that exist, by key. */
  public Map<String, JobRow> read(Tx tx, Collection<String> jobKeys, LockMode lockMode) {
    Map<String, JobRow> rows = new LinkedHashMap<>();
    for (List<String> chunk : Tx.splitIntoChunks(List.copyOf(new TreeSet<>(jobKeys)))) {
      tx.query(select(chunk, lockMode), JobRow::read).forEach(row -> rows.put(row.key(), row));
    }
    return rows;
  }

  /** A job that must exist and be readable. It cannot change until the transaction ends. */
  public JobDefinition lockDefinition(Tx tx, Key job) {
    return tx.queryFirst(select(List.of(keys.encode(job)), LockMode.KEY_SHARE), JobRow::read)
        .orElseThrow(() -> BelfryException.notFound(Kind.JOB.named(job)))
        .requireDefinition();
  }

  /** Returns the keys that were taken. */
  public Set<String> insert(Tx tx, List<JobRow> rows, OnConflict onConflict) {
    Sql sql = onConflict == OnConflict.REPORT ? INSERT_OR_REPORT : INSERT_OR_FAIL;
    return onConflict.insert(
        tx,
        rows,
        JobRow::key,
        chunk -> bindDefinition(sql.over(chunk)).stringColumn("sole_trigger", JobRow::soleTrigger));
  }

  /** Writes the edited definitions of locked rows. */
  public void updateDefinitions(Tx tx, List<JobRow> rows) {
    tx.runChunked(
        rows,
        chunk ->
            bindDefinition(UPDATE_DEFINITION.over(chunk))
                .stringColumn("saved_data", row -> row.state().savedData())
                .nullableLongColumn(
                    "version", row -> nullIfDefault(row.state().version(), Snapshot.NEXT_VERSION))
                .stringColumn(
                    "declared", row -> JsonColumnCodec.writeNullable(row.state().declared())));
  }

  private static Call.Rows<JobRow> bindDefinition(Call.Rows<JobRow> rows) {
    return rows.stringColumn("key", JobRow::key)
        .mostlyConstantColumn(
            "spec", row -> JsonColumnCodec.SPEC.write(row.state().definition().spec()))
        .stringColumn(
            "data", row -> nullIfDefault(row.state().definition().data(), JobDefinition.NO_DATA))
        .stringColumn("description", row -> row.state().definition().description())
        .booleanColumn("durable", row -> row.state().definition().durable())
        .stringColumn("origin", row -> row.state().origin())
        .nullableLongColumn("deadline", JobTable::getDeadlineMillis);
  }

  private static @Nullable Long getDeadlineMillis(JobRow row) {
    Duration deadline = row.state().definition().spec().options().deadline();
    return deadline == null ? null : (Long) deadline.toMillis();
  }

  /** Writes what runs change: the saved data, and whether the job is failing. */
  public void updateRunState(Tx tx, List<JobSnapshot> jobs) {
    tx.runChunked(
        jobs,
        chunk ->
            UPDATE_RUN_STATE
                .over(chunk)
                .stringColumn("key", job -> keys.encode(job.definition().key()))
                .stringColumn(
                    "saved_data",
                    job -> job.dataVersion() == Snapshot.NEXT_VERSION ? job.savedData() : null)
                .booleanColumn("failing", JobSnapshot::failing));
  }

  /**
   * Must accompany adding triggers to existing jobs, or the end of another trigger could delete
   * them.
   *
   * @param withTimers the keys of those that get a timer
   */
  public void noteNewTriggers(Tx tx, Collection<JobRow> jobs, Set<String> withTimers) {
    List<String> affected =
        jobs.stream()
            .filter(job ->
                job.soleTrigger() != null
                    || (withTimers.contains(job.key())
                        && !job.hasTimers()
                        && !job.state().definition().durable()))
            .map(JobRow::key)
            .toList();
    tx.runChunked(
        affected,
        chunk ->
            NOTE_NEW_TRIGGERS
                .call()
                .withStrings("keys", chunk)
                .withStrings("with_timers", withTimers));
  }

  public void delete(Tx tx, List<String> jobKeys) {
    tx.runChunked(jobKeys, chunk -> DELETE.call().withStrings("keys", chunk));
  }

  /**
   * Precedes locking triggers in a transaction that may go on to add one. A pause or an edit locks
   * the job and then its triggers, and the opposite order could deadlock with it.
   */
  public void lockJobsOfTriggers(Tx tx, List<String> triggerKeys) {
    tx.run(LOCK_DURABLE_JOBS_OF.call().withStrings("keys", triggerKeys));
  }

  /**
   * Deletes those of these jobs that are not durable and have no trigger left. The first lock
   * serialises the transactions that remove triggers, so that the later one sees both gone. The
   * second, taken only for a job that looks orphaned, waits for those that are adding one.
   */
  public Supplier<List<String>> deleteOrphans(Tx tx, Collection<String> jobKeys) {
    if (jobKeys.isEmpty()) {
      return List::of;
    }
    tx.run(LOCK_NON_DURABLE.call().withStrings("keys", jobKeys));
    tx.run(LOCK_ORPHANS.call().withStrings("keys", jobKeys));
    return tx.defer(DELETE_ORPHANS.call().withStrings("keys", jobKeys), Row::getString)::get;
  }

  public List<String> findKeysByOrigin(Tx tx, String origin) {
    return tx.query(
        KEYS_BY_ORIGIN.with("origin", origin).with("prefix", keys.prefix()), Row::getString);
  }
}
