package dev.belfry.server.jobsfile;

import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TimerKey;
import dev.belfry.store.Catalog;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists triggers for people. Timers are left out, as there may be millions. */
public final class StoredTriggers {
  private StoredTriggers() {}

  public static Map<Key, List<StoredTrigger>> byJob(Catalog catalog) {
    return all(catalog).collect(Collectors.groupingBy(stored -> stored.definition().job()));
  }

  static Stream<StoredTrigger> all(Catalog catalog) {
    return catalog.groups(Kind.TRIGGER).stream()
        .filter(group -> !TimerKey.isTimerGroup(group))
        .flatMap(group ->
            KeyQuery.ALL
                .inGroup(group)
                .all(catalog::triggers, stored -> stored.definition().key())
                .stream());
  }
}
