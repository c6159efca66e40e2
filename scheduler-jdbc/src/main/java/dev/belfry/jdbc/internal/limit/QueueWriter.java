package dev.belfry.jdbc.internal.limit;

import dev.belfry.internal.json.Json;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.LaneTable;
import dev.belfry.model.Applied;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.model.QueueDefinition;
import dev.belfry.spi.Change;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Changes the limits of a queue, and has the nodes decide on its waiting work again. */
public final class QueueWriter {
  private static final Sql LOCK =
      new Sql(
          """
          INSERT INTO belfry.queue AS q (cluster, name, limiter) VALUES (:cluster, :name, :limiter)
          ON CONFLICT (cluster, name) DO UPDATE SET limiter = excluded.limiter
          RETURNING q.declared, %s
          """
              .formatted(QueueLimits.COLUMNS));

  private static final Sql UPDATE =
      new Sql(
          """
          UPDATE belfry.queue SET rate_limit = :rate::text, max_running = :concurrency::integer, declared = :declared::text
          WHERE cluster = :cluster AND name = :name
          """);

  /** {@code declared} is the JSON of the queue's latest declaration. */
  private record StoredQueue(@Nullable String declared, QueueDefinition definition) {}

  private final Tx tx;
  private final LaneTable lanes;

  public QueueWriter(Tx tx, LaneTable lanes) {
    this.tx = tx;
    this.lanes = lanes;
  }

  public void edit(String queue, UnaryOperator<QueueDefinition> edit) {
    StoredQueue stored = lock(Limits.checkName("queue", queue));
    update(edit.apply(stored.definition()), stored.declared());
  }

  /**
   * Stores a queue of {@code change}. Declaring the same again keeps later edits, unless it is
   * enforced.
   */
  public Optional<Applied.Diff> store(Change change, QueueDefinition queue) {
    StoredQueue stored = lock(queue.name());
    String json = Json.write(queue);
    if (change.origin() != null && !change.enforce() && json.equals(stored.declared())) {
      return Optional.empty();
    }
    update(queue, change.origin() == null ? stored.declared() : json);
    return queue.equals(stored.definition())
        ? Optional.empty()
        : Optional.of(
            new Applied.Diff(
                Kind.QUEUE, Key.of(queue.name()), Json.write(stored.definition()), json));
  }

  private StoredQueue lock(String queue) {
    return tx.query(
            LOCK.with("name", queue).with("limiter", LimiterTable.getQueueId(queue)),
            row -> {
              String declared = row.getNullableString();
              QueueLimits limits = QueueLimits.read(row);
              return new StoredQueue(
                  declared, new QueueDefinition(queue, limits.rate(), limits.concurrency()));
            })
        .getFirst();
  }

  private void update(QueueDefinition queue, @Nullable String declared) {
    tx.run(
        UPDATE
            .with("name", queue.name())
            .with("rate", Objects.toString(queue.rateLimit(), null))
            .with("concurrency", queue.concurrencyLimit())
            .with("declared", declared));
    QueueLimits.endDelay(tx, queue.name());
    lanes.notifyRefresh(tx);
  }
}
