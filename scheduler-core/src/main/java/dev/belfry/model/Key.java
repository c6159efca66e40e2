package dev.belfry.model;

import java.util.Comparator;

/** Names a job or a trigger within a cluster. Letter case matters. */
public record Key(String group, String name) implements Comparable<Key> {
  public static final String DEFAULT_GROUP = "DEFAULT";

  /** The group of timers, and of the jobs that they share. */
  public static final String TIMER_GROUP = "timers";

  private static final Comparator<Key> ORDER =
      Comparator.comparing(Key::group).thenComparing(Key::name);

  public Key {
    Limits.checkName("group", group);
    Limits.checkName("name", name);
  }

  /** A key in the default group. */
  public static Key of(String name) {
    return new Key(DEFAULT_GROUP, name);
  }

  @Override
  public int compareTo(Key other) {
    return ORDER.compare(this, other);
  }

  /** "group/name", or the name alone in the default group. */
  @Override
  public String toString() {
    return group.equals(DEFAULT_GROUP) ? name : group + "/" + name;
  }
}
