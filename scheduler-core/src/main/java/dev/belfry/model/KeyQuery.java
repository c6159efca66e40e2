package dev.belfry.model;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs or triggers to list, in order of group and name. Start from {@link #ALL}.
 *
 * @param search text that the group or name contains, in any letter case
 * @param job for triggers, only those of this job
 * @param after for the next page, the last key of this one
 * @param limit from 1 to 1,000
 */
public record KeyQuery(
    @Nullable String group,
    @Nullable String search,
    @Nullable Key job,
    @Nullable Key after,
    int limit) {
  /** The first 100 keys. */
  public static final KeyQuery ALL = new KeyQuery(null, null, null, null, 100);

  public KeyQuery {
    Limits.checkPageSize(limit);
    if (group != null) {
      Limits.checkName("group", group);
    }
    if (search != null) {
      Limits.checkText("search", search, Limits.MAX_NAME_LENGTH);
    }
  }

  public KeyQuery inGroup(@Nullable String name) {
    return new KeyQuery(name, search, job, after, limit);
  }

  public KeyQuery containing(@Nullable String text) {
    return new KeyQuery(group, text, job, after, limit);
  }

  public KeyQuery ofJob(@Nullable Key key) {
    return new KeyQuery(group, search, key, after, limit);
  }

  public KeyQuery page(@Nullable Key last, int size) {
    return new KeyQuery(group, search, job, last, size);
  }

  /** Every match of this query, fetched a page at a time. */
  public <T> List<T> all(Function<KeyQuery, List<T>> fetch, Function<T, Key> keyOf) {
    List<T> all = new ArrayList<>();
    List<T> page = fetch.apply(page(after, Limits.MAX_PAGE_SIZE));
    while (all.addAll(page) && page.size() == Limits.MAX_PAGE_SIZE) {
      page =
          fetch.apply(page(keyOf.apply(page.get(Limits.MAX_PAGE_SIZE - 1)), Limits.MAX_PAGE_SIZE));
    }
    return all;
  }
}
