package dev.belfry.jdbc.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.model.BelfryException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;

/**
 * The statements of one transaction. They are buffered until a result is needed or the transaction
 * ends, and then sent together. They still run one by one, in order, and each sees what was
 * committed before it began.
 */
public final class Tx {
  /** Rows in one statement of a bulk write. */
  public static final int CHUNK_SIZE = 5_000;

  /** The store clock. */
  public static final Sql NOW = new Sql("SELECT belfry.now_us(:cluster) / 1000");

  private static final Sql SAVEPOINT = new Sql("SAVEPOINT belfry_retry");
  private static final Sql RELEASE = new Sql("RELEASE SAVEPOINT belfry_retry");
  private static final Sql ROLLBACK_TO_SAVEPOINT = new Sql("ROLLBACK TO SAVEPOINT belfry_retry");

  /** The rows of a statement that may not have been sent yet. */
  public final class Deferred<T> {
    private final Call call;
    private final Row.@Nullable Reader<T> reader;
    private final List<T> rows = new ArrayList<>();
    private boolean sent;

    private Deferred(Call call, Row.@Nullable Reader<T> reader) {
      this.call =
          ScopeContext.isFiltered()
              ? ScopedTables.restrict(call, ScopeContext.getScope(), database.getClusterId())
              : call;
      this.reader = reader;
    }

    public List<T> get() {
      if (!sent) {
        flush();
      }
      return rows;
    }

    private void readResults(PreparedStatement statement) throws SQLException {
      sent = true;
      if (reader != null) {
        try (ResultSet results = statement.getResultSet()) {
          Row row = new Row(results);
          while (row.next()) {
            rows.add(reader.read(row));
          }
        }
      }
    }
  }

  private final Connection connection;
  private final Database database;
  private final boolean keepPlans;
  private final boolean callerTransaction;
  private final List<Deferred<?>> pending = new ArrayList<>();
  private final List<Runnable> afterCommit = new ArrayList<>();
  private final Set<Object> tokens = new HashSet<>();
  private @Nullable Deferred<Instant> deferredTime;
  private @Nullable Instant now;
  private boolean rollbackOnly;
  private boolean begun;

  Tx(Connection connection, Database database, boolean keepPlans, boolean callerTransaction) {
    this.connection = connection;
    this.database = database;
    this.keepPlans = keepPlans;
    this.callerTransaction = callerTransaction;
  }

  /** Splits a bulk write. */
  public static <T> List<List<T>> splitIntoChunks(List<T> all) {
    List<List<T>> chunks = new ArrayList<>();
    for (int i = 0; i < all.size(); i += CHUNK_SIZE) {
      chunks.add(all.subList(i, Math.min(all.size(), i + CHUNK_SIZE)));
    }
    return chunks;
  }

  public void run(Call call) {
    pending.add(new Deferred<>(call, null));
  }

  /** Runs a statement for each chunk of rows, buffering at most one chunk. */
  public <T> void runChunked(List<T> rows, Function<List<T>, Call> statement) {
    for (List<T> chunk : splitIntoChunks(rows)) {
      run(statement.apply(chunk));
      if (chunk.size() == CHUNK_SIZE) {
        flush();
      }
    }
  }

  public <T> Deferred<T> defer(Call call, Row.Reader<T> reader) {
    Deferred<T> deferred = new Deferred<>(call, reader);
    pending.add(deferred);
    return deferred;
  }

  public <T> List<T> query(Call call, Row.Reader<T> reader) {
    return defer(call, reader).get();
  }

  public <T> Optional<T> queryFirst(Call call, Row.Reader<T> reader) {
    return query(call, reader).stream().findFirst();
  }

  /** The store's time when this transaction first asked for it. */
  public Instant now() {
    if (now == null) {
      prefetchTime();
      now = requireNonNull(deferredTime).get().get(0);
    }
    return now;
  }

  /** Sends the query for {@link #now} with the next statements. */
  public void prefetchTime() {
    if (now == null && deferredTime == null) {
      deferredTime = defer(NOW.call(), Row::getInstant);
    }
  }

  /** Saves {@link #now} a round trip, when another statement has returned the time. */
  public void setTime(Instant time) {
    now = time;
  }

  /** Whether this is part of a caller's transaction, which may commit much later or never. */
  public boolean isCallerTransaction() {
    return callerTransaction;
  }

  /** Whether the application commits this transaction, and not an enclosing call of Belfry's. */
  public boolean isApplicationTransaction() {
    return callerTransaction && ManagedTransaction.find(connection) == null;
  }

  /** The database, for work outside this transaction. */
  public Database getDetachedDatabase() {
    return database.withoutCallerConnection();
  }

  /** Runs an action once this has committed. In a caller's transaction it is never run. */
  public void afterCommit(Runnable action) {
    afterCommit.add(action);
  }

  /** Returns true only for the first call with {@code token} in this transaction. */
  public boolean markOnce(Object token) {
    return tokens.add(token);
  }

  Connection connection() {
    return connection;
  }

  /** Whether any statement has gone to the database. */
  boolean hasBegun() {
    return begun;
  }

  /**
   * Refuses a slow {@code action} in a transaction that several callers share. {@link GroupCommit}
   * then has the caller that needs it repeat its write alone.
   */
  public void requireUnshared(String action) {
    if (isShared()) {
      throw BelfryException.conflict("A shared transaction must not " + action);
    }
  }

  public boolean isShared() {
    return Pipeline.find(() -> connection) != null;
  }

  /**
   * Repeats {@code attempt} until its result is accepted, at most {@code maxAttempts} times, and
   * returns the last result. A rejected attempt is rolled back, which releases its row locks.
   */
  public <T> T retryInSavepoint(int maxAttempts, Supplier<T> attempt, Predicate<T> isAccepted) {
    run(SAVEPOINT.call());
    T result = attempt.get();
    for (int count = 1; count < maxAttempts && !isAccepted.test(result); count++) {
      run(ROLLBACK_TO_SAVEPOINT.call());
      result = attempt.get();
    }
    run(RELEASE.call());
    return result;
  }

  public void setRollbackOnly() {
    rollbackOnly = true;
  }

  boolean isRollbackOnly() {
    return rollbackOnly;
  }

  void runCommitActions() {
    if (!callerTransaction) {
      afterCommit.forEach(Runnable::run);
    }
  }

  /** Sends the buffered statements. */
  public void flush() {
    if (pending.isEmpty()) {
      return;
    }
    List<Deferred<?>> batch = List.copyOf(pending);
    pending.clear();
    String text =
        batch.stream().map(deferred -> deferred.call.sql.text).collect(Collectors.joining(";\n"));
    ManagedTransaction managed = ManagedTransaction.find(connection);
    long requestNanos = System.nanoTime();
    try (PreparedStatement statement = connection.prepareStatement(text)) {
      // A defaultRowFetchSize would leave results in portals, which the batch's COMMIT closes.
      statement.setFetchSize(0);
      // The driver would plan five times before it keeps a plan. A pooler's user may have set 0.
      PGStatement driver = statement.unwrap(PGStatement.class);
      driver.setPrepareThreshold(keepPlans ? Math.min(1, driver.getPrepareThreshold()) : 0);
      int index = 1;
      for (Deferred<?> deferred : batch) {
        index = deferred.call.bind(statement, index, database.getClusterId());
      }
      begun = true;
      requestNanos = System.nanoTime();
      statement.execute();
      if (managed != null) {
        managed.recordRoundTrip(requestNanos);
      }
      for (Deferred<?> deferred : batch) {
        deferred.readResults(statement);
        statement.getMoreResults();
      }
    } catch (SQLException e) {
      database.recordFailure(e);
      throw managed == null ? SqlErrors.unavailable(e) : managed.translate(e, requestNanos);
    }
  }
}
