package dev.belfry.store;

import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.model.StoredCalendar;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import java.util.List;
import java.util.Optional;

/** Reads jobs, triggers and calendars. */
public interface Catalog {
  Optional<StoredJob> job(Key key);

  List<StoredJob> jobs(KeyQuery query);

  Optional<StoredTrigger> trigger(Key key);

  List<StoredTrigger> triggers(KeyQuery query);

  Optional<StoredCalendar> calendar(String name);

  /** In order of name. */
  List<String> calendarNames();

  /** The groups that contain a job, or a trigger. */
  List<String> groups(Kind kind);

  List<String> pausedGroups(Kind kind);

  /** Whether a job has more than {@code count} triggers. It needs memory for one page at most. */
  default boolean hasMoreTriggersThan(Key job, int count) {
    KeyQuery query = KeyQuery.ALL.ofJob(job).page(null, Limits.MAX_PAGE_SIZE);
    int total = 0;
    while (total <= count) {
      List<StoredTrigger> page = triggers(query);
      if (page.isEmpty()) {
        return false;
      }
      total += page.size();
      query = query.page(page.getLast().definition().key(), Limits.MAX_PAGE_SIZE);
    }
    return true;
  }

  /** The keys of all jobs, or triggers, in these groups. */
  List<Key> keys(Kind kind, List<String> groups);

  /** The jobs that run after this one. */
  List<Key> dependents(Key job);
}
