package dev.belfry.server.jobsfile;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.StoredCalendar;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Store;
import dev.belfry.store.Catalog;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Zones;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Completes a file's drafts from the store: its time, and what it already holds. */
final class Resolver {
  /** Past this many keys, listing their groups takes fewer requests than asking for each. */
  private static final int MAX_SINGLE_LOOKUPS = 100;

  private final Catalog catalog;
  private final Instant now;
  private final Map<String, CalendarDefinition> calendars;
  private final Set<String> ownCalendars;
  private final Set<Key> ownJobs = new HashSet<>();
  private final Function<Key, Optional<StoredJob>> jobs;
  private final Function<Key, Optional<StoredTrigger>> triggers;
  private final @Nullable RepeatedRunCheck repeatedRunCheck;

  /** Without an origin it is an edit, which leaves nothing out and so renames nothing. */
  Resolver(
      Store store,
      @Nullable String origin,
      Map<String, CalendarDefinition> ownCalendars,
      List<DraftJob> drafts) {
    catalog = store.catalog();
    List<Key> triggerKeys =
        drafts.stream().flatMap(job -> job.triggers().stream()).map(DraftTrigger::key).toList();
    repeatedRunCheck = origin == null ? null : new RepeatedRunCheck(catalog, origin, triggerKeys);
    this.ownCalendars = Set.copyOf(ownCalendars.keySet());
    calendars = new HashMap<>(ownCalendars);
    drafts.forEach(job -> ownJobs.add(job.definition().key()));
    jobs = createLookup(ownJobs, catalog::job, catalog::jobs, job -> job.definition().key());
    triggers =
        createLookup(
            triggerKeys,
            catalog::trigger,
            catalog::triggers,
            trigger -> trigger.definition().key());
    now = store.cluster().now().truncatedTo(ChronoUnit.MILLIS);
  }

  JobDefinition job(DraftJob draft, boolean classesKnown) {
    Optional<StoredJob> stored = jobs.apply(draft.definition().key());
    // A stored upstream job can be in a group that the caller cannot read.
    List<Key> storedUpstreams =
        stored.map(job -> job.definition().spec().options().after()).orElse(List.of());
    draft
        .after()
        .forEach((key, source) -> {
          if (!ownJobs.contains(key)
              && !storedUpstreams.contains(key)
              && catalog.job(key).isEmpty()) {
            List<String> known = ownJobs.stream().map(Key::toString).toList();
            throw source.error(describeMissing("job", key.toString(), known));
          }
        });
    return draft.define(stored.map(StoredJob::definition).orElse(null), classesKnown);
  }

  TriggerDefinition trigger(DraftTrigger draft) {
    TriggerDefinition stored =
        triggers.apply(draft.key()).map(StoredTrigger::definition).orElse(null);
    if (repeatedRunCheck != null) {
      if (stored == null) {
        repeatedRunCheck.check(draft, now);
      }
      requireZones(draft, stored);
    }
    if (stored == null) {
      draft.checkNew(now, this::calendar);
    } else {
      draft.plan().calendars().forEach(name -> draft.source().checked(() -> calendar(name)));
    }
    return draft.resolve(now, stored);
  }

  /** A calendar of another file may be in UTC only because it named no zone. */
  private void requireZones(DraftTrigger draft, @Nullable TriggerDefinition stored) {
    for (String name : draft.plan().calendars()) {
      if (!draft.plan().zone().equals(Zones.UTC)
          && !ownCalendars.contains(name)
          && (stored == null || !stored.timing().plan().calendars().contains(name))
          && draft.source().checked(() -> calendar(name)).layers().stream()
              .allMatch(layer -> layer.zone().equals(Zones.UTC))) {
        throw draft
            .source()
            .error(
                "it is in %s, but the days of calendar %s are those of UTC. Give the calendar that zone or, if UTC is meant, put it in this file with 'zone: UTC'"
                    .formatted(draft.plan().zone(), TextNormalizer.quote(name)));
      }
    }
  }

  private CalendarDefinition calendar(String name) {
    CalendarDefinition found =
        calendars.computeIfAbsent(
            name, any -> catalog.calendar(name).map(StoredCalendar::definition).orElse(null));
    if (found == null) {
      Set<String> known = new TreeSet<>(calendars.keySet());
      known.addAll(catalog.calendarNames());
      throw new IllegalArgumentException(describeMissing("calendar", name, known));
    }
    return found;
  }

  private static String describeMissing(String kind, String name, Collection<String> known) {
    return "there is no %s %s in the file or the cluster.%s"
        .formatted(kind, TextNormalizer.quote(name), TextNormalizer.formatSuggestion(name, known));
  }

  private static <T> Function<Key, Optional<T>> createLookup(
      Collection<Key> keys,
      Function<Key, Optional<T>> one,
      Function<KeyQuery, List<T>> page,
      Function<T, Key> keyOf) {
    if (keys.size() <= MAX_SINGLE_LOOKUPS) {
      return one;
    }
    Map<Key, T> all = new HashMap<>();
    for (String group : keys.stream().map(Key::group).distinct().toList()) {
      KeyQuery.ALL
          .inGroup(group)
          .all(page, keyOf)
          .forEach(item -> all.put(keyOf.apply(item), item));
    }
    return key -> Optional.ofNullable(all.get(key));
  }
}
