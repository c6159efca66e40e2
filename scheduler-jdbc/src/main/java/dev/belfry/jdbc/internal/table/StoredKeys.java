package dev.belfry.jdbc.internal.table;

import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of one cluster's keys, and the ranges that cover a group or the whole cluster.
 */
public record StoredKeys(int cluster) {
  public static final char SEPARATOR = '\1';

  /** From {@code low}, inclusive, to {@code high}, exclusive. */
  public record Range(String low, String high) {}

  public String encode(Key key) {
    return "" + cluster + SEPARATOR + key.group() + SEPARATOR + key.name();
  }

  public @Nullable String encodeNullable(@Nullable Key key) {
    return key == null ? null : encode(key);
  }

  public List<String> encode(Collection<Key> keys) {
    return keys.stream().map(this::encode).toList();
  }

  public String encodeCalendar(String name) {
    return encode(Key.of(name));
  }

  /** A pending attempt has the empty group, which no user's trigger can have. */
  public String encodeAttempt(UUID occurrence) {
    return prefix() + SEPARATOR + occurrence;
  }

  /** The keys of all pending attempts. */
  public Range rangeOfAttempts() {
    return new Range(prefix() + SEPARATOR, rangeOfUserKeys().low());
  }

  public static Key decode(String stored) {
    int group = stored.indexOf(SEPARATOR) + 1;
    int name = stored.indexOf(SEPARATOR, group) + 1;
    return new Key(stored.substring(group, name - 1), stored.substring(name));
  }

  public static @Nullable Key decodeNullable(@Nullable String stored) {
    return stored == null ? null : decode(stored);
  }

  public String prefix() {
    return String.valueOf(cluster) + SEPARATOR;
  }

  public Range rangeOfKey(Key key) {
    return new Range(encode(key), encode(key) + SEPARATOR);
  }

  public Range rangeOfGroup(String group) {
    String start = prefix() + Limits.checkName("group", group);
    return new Range(start + SEPARATOR, start + '\2');
  }

  /** From the plain timers to the last typed ones. Other groups can lie between the two. */
  public Range rangeOfTimers() {
    return new Range(rangeOfGroup(Key.TIMER_GROUP).low(), prefix() + Key.TIMER_GROUP + ';');
  }

  /** Every user-visible key: all but those of pending attempts. */
  public Range rangeOfUserKeys() {
    return new Range(prefix() + '\2', rangeOfCluster().high());
  }

  public Range rangeOfCluster() {
    return new Range(prefix(), cluster + "\2");
  }

  /** Sets {@code :low} and {@code :high}. */
  public static Call bindRange(Call call, Range range) {
    return call.with("low", range.low()).with("high", range.high());
  }

  /** Sets {@code :lows} and {@code :highs}. */
  public static Call bindRange(Sql sql, List<Range> ranges) {
    return sql.over(ranges).stringColumn("lows", Range::low).stringColumn("highs", Range::high);
  }
}
