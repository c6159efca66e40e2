package dev.belfry.jdbc.internal.sql;

import dev.belfry.jdbc.internal.scope.Scope;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Row-level security for one statement: each table that it names is replaced with the rows of that
 * table in a scope. A table or function that is not listed here is refused, and so is any write.
 *
 * <p>PostgreSQL's own policies do not apply to a table's owner or a superuser, which nodes may be.
 */
final class ScopedTables {
  /** Tables, types and functions that hold nothing of any one group, or only its internal ids. */
  private static final Set<String> SHARED =
      Set.of(
          "calendar",
          "cluster",
          "lane",
          "limiter",
          "node",
          "queue",
          "run_start",
          "row_kind",
          "get_history_start",
          "list_sub_lanes",
          "get_occurrence_id",
          "is_restored",
          "is_timer_key",
          "is_recurring",
          "now_us",
          "real_ms");

  /** Tables whose rows are addressed by a digest of the caller's own identity or secret. */
  private static final Set<String> OWNED_BY_CALLER = Set.of("receipt", "sign_in");

  /** Tables whose column job_key names the job that a row belongs to. */
  private static final Set<String> OWNED_BY_JOB =
      Set.of(
          "arrival",
          "attention",
          "backlog_sample",
          "audit",
          "history",
          "job_retention",
          "job_success",
          "run",
          "step");

  /** A published alert counts the events of every group, so a scope gets its events one by one. */
  private static final String UNGROUPED_ALERT_COLUMNS =
      """
      s.cluster, s.id, s.subject, s.type, s.raised_at, s.message, s.job_key, s.run, 'PUBLISHED'::text AS state,
          NULL::bigint AS event_count, NULL::bigint AS first_raised_at, NULL::bigint AS job_count,
          NULL::text[] AS job_keys, NULL::bigint[] AS job_events\
      """;

  /** A name in quotes is a setting, such as 'belfry.former_lock_timeout'. */
  private static final Pattern SCHEMA_OBJECT = Pattern.compile("(?<!')\\bbelfry\\.(\\w+)");

  private static final Pattern WRITE_KEYWORD =
      Pattern.compile(
          "(?<!')\\b(INSERT|UPDATE|DELETE|MERGE|TRUNCATE|SHARE)\\b(?!')", Pattern.CASE_INSENSITIVE);

  private final Scope scope;
  private final int cluster;

  /** The values of the placeholders that have been generated so far. */
  private final List<Object> values = new ArrayList<>();

  private ScopedTables(Scope scope, int cluster) {
    this.scope = scope;
    this.cluster = cluster;
  }

  /** Returns {@code call} over the rows of {@code scope}, or throws with reason DENIED. */
  static Call restrict(Call call, Scope scope, int cluster) {
    return new ScopedTables(scope, cluster).rewrite(call);
  }

  private Call rewrite(Call call) {

    Set<String> tables = new LinkedHashSet<>();
    String body =
        SCHEMA_OBJECT
            .matcher(call.sql.text)
            .replaceAll(match -> {
              if (SHARED.contains(match.group(1))) {
                return match.group();
              }
              tables.add(match.group(1));
              return "scoped_" + match.group(1);
            });
    if (!tables.isEmpty() && OWNED_BY_CALLER.containsAll(tables)) {
      return call;
    }
    if (WRITE_KEYWORD.matcher(call.sql.text).find()) {
      throw createDeniedError();
    }
    if (tables.isEmpty()) {
      return call;
    }
    // NOT MATERIALIZED lets the planner merge each definition into the query, and use its indexes.
    String definitions =
        tables.stream()
            .map(table -> "scoped_%s AS NOT MATERIALIZED (%s)".formatted(table, selectRows(table)))
            .collect(Collectors.joining(",\n"));
    return call.replaceText(
        "WITH " + definitions + "\nSELECT * FROM (" + body + ") scoped", values);
  }

  private String selectRows(String table) {
    String select = "SELECT %s FROM belfry." + table + " s WHERE %s";
    return switch (table) {
      case "job" -> select.formatted("s.*", matchJobs("s.key"));
      case "trigger" -> select.formatted("s.ctid, s.*", matchJobs("s.job_key"));
      case "dependency" -> select.formatted("s.*", matchJobs("s.downstream"));
      case "alert" ->
          select.formatted(
              UNGROUPED_ALERT_COLUMNS,
              matchJobs("s.job_key") + " OR s.type IN ('NODE_LOST', 'DATABASE_RESTORED')");
      case "paused_group" ->
          select.formatted(
              "s.*",
              "s.kind = 'ALL' OR s.name = ANY (" + bindArray(scope.listTriggerGroups()) + ")");
      default -> {
        if (!OWNED_BY_JOB.contains(table)) {
          throw createDeniedError();
        }
        yield select.formatted("s.*", matchJobs("s.job_key"));
      }
    };
  }

  /** Each group is a range of stored keys, so that an index on {@code column} can serve it. */
  private String matchJobs(String column) {
    StringJoiner conditions = new StringJoiner(" OR ").setEmptyValue("false");
    for (String group : scope.listWholeGroups()) {
      String start = cluster + "\1" + group;
      conditions.add(
          "(%1$s >= %2$s AND %1$s < %3$s)"
              .formatted(column, bind(start + "\1"), bind(start + "\2")));
    }
    for (Key job : scope.listTimerJobs()) {
      conditions.add(column + " = " + bind(cluster + "\1" + job.group() + "\1" + job.name()));
    }
    if (!scope.queues().isEmpty()) {
      conditions.add(
          """
          EXISTS (SELECT FROM belfry.job q WHERE q.key = %s
              AND coalesce(q.spec::json #>> '{options,queue}', %s) = ANY (%s) OFFSET 0)\
          """
              .formatted(column, bind(JobOptions.DEFAULT_QUEUE), bindArray(scope.queues())));
    }
    return conditions.toString();
  }

  private String bind(String value) {
    values.add(value);
    return "?::text";
  }

  private String bindArray(List<String> elements) {
    values.add(elements.toArray(String[]::new));
    return "?::text[]";
  }

  private BelfryException createDeniedError() {
    return new BelfryException(
        BelfryException.Reason.DENIED,
        "This concerns the whole cluster, and the caller is limited to " + scope.describe());
  }
}
