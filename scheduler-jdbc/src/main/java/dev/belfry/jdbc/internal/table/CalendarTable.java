package dev.belfry.jdbc.internal.table;

import dev.belfry.internal.policy.CalendarSnapshot;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.time.CalendarDefinition;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The calendar table. Adding a trigger shares its calendars' rows, and an edit takes one whole. */
public final class CalendarTable {
  /** A row, whose JSON is parsed only on demand. */
  public record CalendarRow(String key, long version, CalendarSnapshot state) {
    public static CalendarRow read(Row row) throws SQLException {
      return new CalendarRow(
          row.getString(),
          row.getLong(),
          new CalendarSnapshot(row.getString(), row.getNullableString(), row.getNullableString()));
    }

    public CalendarDefinition definition() {
      return JsonColumnCodec.CALENDAR.read(state.definition());
    }
  }

  private static final String SELECT =
      "SELECT key, version, definition, origin, declared FROM belfry.calendar WHERE key = ANY (:keys::text[]) ORDER BY key";
  public static final Sql READ = new Sql(SELECT);
  private static final Sql LOCK_KEY_SHARE = new Sql(SELECT + " FOR KEY SHARE");
  private static final Sql LOCK_FOR_UPDATE = new Sql(SELECT + " FOR UPDATE");

  private static final Sql INSERT =
      new Sql(
          """
          INSERT INTO belfry.calendar (key, definition, version, origin)
          VALUES (:key, :definition, nextval('belfry.definition_version'), :origin::text)

          ON CONFLICT DO NOTHING RETURNING key
          """);

  private static final Sql UPDATE =
      new Sql(
          """
          UPDATE belfry.calendar
          SET definition = :definition, origin = :origin::text, declared = :declared::text,
              version = CASE WHEN definition = :definition THEN version ELSE nextval('belfry.definition_version') END
          WHERE key = :key
          """);

  private static final Sql AUDIT_OVERWRITE =
      new Sql(
          """
          INSERT INTO belfry.audit (cluster, made_at, actor, action, subject, before, after)
          VALUES (:cluster, belfry.real_ms(), :actor, 'edit', :subject, :before, :after)
          """);

  private static final Sql DELETE = new Sql("DELETE FROM belfry.calendar WHERE key = :key");

  private static final Sql FROM_ORIGIN =
      new Sql(
          "SELECT key FROM belfry.calendar WHERE key >= :low AND key < :high AND origin = :origin");

  private static final Sql TRIGGERS_USING =
      new Sql(
          """
          SELECT key FROM belfry.trigger
          WHERE calendars IS NOT NULL AND key >= :low AND key < :high AND strpos(calendars, :mark) > 0
          """);

  private final StoredKeys keys;

  CalendarTable(StoredKeys keys) {
    this.keys = keys;
  }

  /** The form in which a trigger's row lists its calendars. */
  static String encodeNames(List<String> names) {
    String separator = String.valueOf(StoredKeys.SEPARATOR);
    return separator + String.join(separator, names) + separator;
  }

  /** Reads calendars for a timetable. One that cannot be read only fails those who ask for it. */
  public Function<String, @Nullable CalendarDefinition> read(Tx tx, Collection<String> names) {
    return lookup(tx, READ, names);
  }

  /** As {@link #read}, and none of them changes until the transaction ends. */
  public Function<String, @Nullable CalendarDefinition> lockShared(
      Tx tx, Collection<String> names) {
    return lookup(tx, LOCK_KEY_SHARE, names);
  }

  private Function<String, @Nullable CalendarDefinition> lookup(
      Tx tx, Sql sql, Collection<String> names) {
    Map<String, CalendarRow> rows = new HashMap<>();
    if (!names.isEmpty()) {
      tx.query(
              sql.call().withStrings("keys", names.stream().map(keys::encodeCalendar).toList()),
              CalendarRow::read)
          .forEach(row -> rows.put(StoredKeys.decode(row.key()).name(), row));
    }
    Map<String, CalendarDefinition> parsed = new HashMap<>();
    return name -> {
      CalendarRow row = rows.get(name);
      return row == null ? null : parsed.computeIfAbsent(name, _ -> row.definition());
    };
  }

  /** The calendars that these triggers name. */
  public static Set<String> getCalendarNames(Collection<TriggerDefinition> triggers) {
    Set<String> names = new HashSet<>();
    triggers.forEach(trigger -> names.addAll(trigger.timing().plan().calendars()));
    return names;
  }

  public Optional<CalendarRow> lock(Tx tx, String name) {
    return tx.queryFirst(
        LOCK_FOR_UPDATE.call().withStrings("keys", List.of(keys.encodeCalendar(name))),
        CalendarRow::read);
  }

  /** Returns false if the name is taken. */
  public boolean insert(Tx tx, String name, String json, @Nullable String origin) {
    return tx.queryFirst(write(INSERT, name, json, origin), Row::getString).isPresent();
  }

  public void update(Tx tx, String name, CalendarSnapshot state) {
    tx.run(
        write(UPDATE, name, state.definition(), state.origin()).with("declared", state.declared()));
  }

  /** Audits an overwrite that did not pass through a server, which audits its own. */
  public void auditOverwrite(Tx tx, Key calendar, String actor, String before, String after) {
    tx.run(
        AUDIT_OVERWRITE
            .with("actor", actor)
            .with("subject", Kind.CALENDAR.named(calendar))
            .with("before", before)
            .with("after", after));
  }

  private Call write(Sql sql, String name, String json, @Nullable String origin) {
    return sql.with("key", keys.encodeCalendar(name))
        .with("definition", json)
        .with("origin", origin);
  }

  public void delete(Tx tx, String name) {
    tx.run(DELETE.with("key", keys.encodeCalendar(name)));
  }

  public List<String> findKeysByOrigin(Tx tx, String origin) {
    return tx.query(
        StoredKeys.bindRange(FROM_ORIGIN.with("origin", origin), keys.rangeOfCluster()),
        Row::getString);
  }

  /** The keys of the triggers that name a calendar. */
  public List<String> findTriggerKeys(Tx tx, String name) {
    return tx.query(
        StoredKeys.bindRange(
            TRIGGERS_USING.with("mark", encodeNames(List.of(name))), keys.rangeOfCluster()),
        Row::getString);
  }
}
