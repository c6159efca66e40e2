package dev.belfry.jdbc.format;

import dev.belfry.embedded.TestDatabase;
import dev.belfry.internal.json.Json;
import dev.belfry.jdbc.internal.admin.AuditTable;
import dev.belfry.jdbc.internal.admin.TokenTable;
import dev.belfry.jdbc.internal.report.BacklogSamples;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.store.StoreClock;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerQuery;
import dev.belfry.store.Catalog;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes the files of a stored format: a dump of the specimens, and all that the store read from
 * each of its clusters at the time. {@code .ci/dump-format} runs it.
 */
public final class Dump {
  /** A little after the store's time at the end of {@link Specimens#fill}. */
  static final Instant SPECIMENS_TIME = Specimens.NOW.plus(Duration.ofMinutes(2));

  /** A little after the store's time at the end of {@link LifecycleSpecimens#fill}. */
  static final Instant LIFECYCLE_TIME = Specimens.NOW.plus(Duration.ofMinutes(65));

  private Dump() {}

  /** Takes the path of pg_dump and the output directory. */
  public static void main(String[] arguments) throws Exception {
    Path directory = Files.createDirectories(Path.of(arguments[1]));
    String sql;
    try (TestDatabase database = TestDatabase.create();
        PostgresStore specimens = open(database);
        PostgresStore store = open(database, LifecycleSpecimens.CLUSTER);
        LifecycleSpecimens lifecycle = new LifecycleSpecimens(store, database.dataSource())) {
      lifecycle.fill();
      AdminSpecimens.fill(store, database.dataSource());
      Specimens.fill(specimens);
      sql = dump(arguments[0], database);
    }
    Files.writeString(directory.resolve("dump.sql"), sql);

    // The node above kept changing its rows, so the contents are read from a copy.
    try (TestDatabase database = load(sql);
        PostgresStore specimens = open(database);
        PostgresStore store = open(database, LifecycleSpecimens.CLUSTER)) {
      new StoreClock(specimens).set(SPECIMENS_TIME);
      Files.writeString(
          directory.resolve("contents.json"), contents(specimens).toPrettyString() + "\n");
      new StoreClock(store).set(LIFECYCLE_TIME);
      Files.writeString(directory.resolve("lifecycle.json"), readLifecycleContents(store) + "\n");
    }
  }

  private static String dump(String program, TestDatabase database)
      throws IOException, InterruptedException {
    String url = database.url().substring("jdbc:".length());
    Process dump =
        new ProcessBuilder(program, "--inserts", "--no-owner", "--schema=belfry", url)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    // Commands for psql, and settings that older servers lack, are left out.
    String sql =
        new String(dump.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
            .replaceAll("(?m)^(--|\\\\|SET (?!check_function_bodies)\\w+ = .*;$).*\n", "")
            .replaceAll("\n{3,}", "\n\n");
    if (dump.waitFor() != 0) {
      throw new IOException("pg_dump failed");
    }
    return sql;
  }

  static String readResource(String format, String name) throws IOException {
    try (InputStream in = Dump.class.getResourceAsStream("/formats/" + format + "/" + name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  static TestDatabase load(String sql) throws SQLException {
    TestDatabase database = TestDatabase.create();
    try (Connection connection = database.dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
    return database;
  }

  static PostgresStore open(TestDatabase database) {
    return open(database, Specimens.CLUSTER);
  }

  static PostgresStore open(TestDatabase database, String cluster) {
    return PostgresStore.open(database.dataSource(), cluster);
  }

  /** {@link #contents}, and what the interfaces that came with format 2 can read, as JSON. */
  static String readLifecycleContents(PostgresStore store) throws IOException {
    List<Run> runs = store.runs().list(RunQuery.ALL.page(null, 1_000));
    List<StoredTimer> timers = store.timers().search(TimerQuery.ALL);
    Map<String, Object> all = new TreeMap<>();
    all.put("timers", timers);
    all.put(
        "steps",
        timers.stream().flatMap(timer -> store.steps().list(timer.occurrence()).stream()).toList());
    all.put(
        "shards",
        runs.stream()
            .filter(run -> run.shardCount() != null)
            .flatMap(run -> store.runs().shards(run.job(), run.occurrence()).stream())
            .toList());
    all.put(
        "rateLimits",
        store.cluster().queues().stream()
            .map(queue -> Arrays.asList(queue.name(), queue.rateLimit()))
            .toList());
    all.put("jobMetrics", store.cluster().listJobMetrics());
    all.put("instances", store.instances().list("shop"));
    all.put("backlog", new BacklogSamples(store).listPeaks(Specimens.NOW, Duration.ofMinutes(1)));
    ObjectNode tree = (ObjectNode) contents(store);
    tree.setAll((ObjectNode) Json.MAPPER.readTree(Json.write(all)));
    // The order of a node's queues differs between JVMs.
    return Json.MAPPER
        .writerWithDefaultPrettyPrinter()
        .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
        .writeValueAsString(tree);
  }

  /** Everything that the interfaces of format 1 can read. */
  static JsonNode contents(PostgresStore store) throws IOException {
    Catalog catalog = store.catalog();
    List<StoredJob> jobs = catalog.jobs(KeyQuery.ALL);
    List<Run> runs = store.runs().list(RunQuery.ALL.page(null, 1_000));
    Map<String, Object> all = new TreeMap<>();
    all.put("jobs", jobs);
    all.put("triggers", catalog.triggers(KeyQuery.ALL));
    all.put(
        "calendars",
        catalog.calendarNames().stream()
            .map(name -> catalog.calendar(name).orElseThrow())
            .toList());
    all.put(
        "pausedGroups",
        List.of(catalog.pausedGroups(Kind.JOB), catalog.pausedGroups(Kind.TRIGGER)));
    all.put("runs", runs);
    all.put("logs", runs.stream().map(run -> store.runs().log(run.id(), 0)).toList());
    all.put(
        "waiting",
        jobs.stream()
            .flatMap(job -> store.runs().waiting(job.definition().key()).stream())
            .toList());
    all.put("alerts", store.cluster().alerts(null, 100));
    all.put("nodes", store.cluster().nodes());
    all.put(
        "queues",
        store.cluster().queues().stream()
            .map(queue -> Arrays.asList(queue.name(), queue.paused(), queue.limit()))
            .toList());
    all.put("retention", store.cluster().retention());
    all.put("tokens", new TokenTable(store).list());
    all.put("audit", new AuditTable(store).list(null, 100));
    return Json.MAPPER.readTree(Json.write(all));
  }
}
