package dev.belfry.jdbc.internal.limit;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.limit.LimitValues;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.table.AttemptRow;
import dev.belfry.jdbc.internal.table.DueRow;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.WaitReason;
import dev.belfry.model.Waiting;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the due work of one job that waits for a limit of that job or of its queue. */
public final class LimitedWorkReader {
  private static final Sql QUEUE =
      new Sql(
          "SELECT %s FROM belfry.queue q WHERE cluster = :cluster AND name = :queue"
              .formatted(QueueLimits.COLUMNS));

  /** The data of each row can have a megabyte, so large data is left out. */
  private static final Sql DUE_ROWS =
      new Sql(
          """
          SELECT t.state = 'LIMITED', k.concurrency_bound, CASE WHEN octet_length(t.data) <= 10000 THEN t.data END, %s
          FROM (SELECT ctid, * FROM belfry.trigger WHERE job_key = :job_key AND nominal_at IS NOT NULL
                ORDER BY nominal_at LIMIT :scanned) t
          LEFT JOIN LATERAL (SELECT concurrency_bound FROM belfry.limiter WHERE cluster = :cluster AND id = t.limiter OFFSET 0) k ON true
          WHERE t.state IN ('READY', 'LIMITED') AND NOT t.paused AND t.due_at <= (SELECT belfry.now_us(:cluster) / 1000)
          ORDER BY t.nominal_at LIMIT :limit
          """
              .formatted(DueRow.COLUMNS_WITHOUT_DATA));

  private static final int MAX_SCANNED_ROWS = 10_000;

  private record DueWork(
      boolean limited, boolean concurrencyBound, @Nullable String data, DueRow row) {}

  private LimitedWorkReader() {}

  /** Returns the oldest page of such work: triggers, timers and pending attempts. */
  public static List<Waiting> list(Database database, StoredKeys keys, Key jobKey) {
    Optional<JobRow> stored =
        database.queryFirst(
            JobTable.select(List.of(keys.encode(jobKey)), JobTable.LockMode.NONE), JobRow::read);
    if (stored.isEmpty()) {
      return List.of();
    }
    JobDefinition job = stored.get().state().getEffectiveDefinition();
    String queue = job.spec().options().queue();
    Optional<QueueLimits> queueLimits =
        database
            .queryFirst(QUEUE.with("queue", queue), QueueLimits::read)
            .filter(limits -> limits.delay() != null && limits.delay().until() == null);
    if (!job.spec().options().hasLimits() && queueLimits.isEmpty()) {
      return List.of();
    }

    List<Waiting> found = new ArrayList<>();
    for (DueWork work :
        database.query(
            DUE_ROWS
                .with("job_key", keys.encode(jobKey))
                .with("scanned", MAX_SCANNED_ROWS)
                .with("limit", Limits.MAX_PAGE_SIZE),
            row ->
                new DueWork(
                    row.getBoolean(),
                    row.getBoolean(),
                    row.getNullableString(),
                    DueRow.read(row)))) {
      WaitReason.Limit limit =
          work.limited() && job.spec().options().hasLimits()
              ? JobPermits.toLimit(
                  job.spec().options(),
                  work.concurrencyBound(),
                  work.data() == null ? "..." : LimitValues.find(job, work.data()))
              : queueLimits
                  .map(limits -> limits.findLimit(queue, requireNonNull(work.row().dueAt())))
                  .orElse(null);
      if (limit != null) {
        found.add(toWaiting(work.row(), limit));
      }
    }
    return List.copyOf(found);
  }

  private static Waiting toWaiting(DueRow row, WaitReason.Limit limit) {
    return switch (row) {
      case AttemptRow pending -> pending.state().toWaiting(limit);
      case TriggerRow trigger -> {
        Instant nominal = requireNonNull(trigger.state().cursor().nominal());
        yield new Waiting(
            Attempt.occurrence(trigger.state().id(), nominal),
            row.job(),
            Cause.SCHEDULE,
            1,
            nominal,
            row.dueAt(),
            false,
            List.of(),
            null,
            limit,
            null);
      }
    };
  }
}
