package dev.belfry.internal.facade;

import dev.belfry.internal.calendar.CalendarMapping;
import dev.belfry.internal.mapping.QuartzMapper;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.spi.Store;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.quartz.impl.matchers.GroupMatcher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads jobs, triggers and calendars as Quartz's objects. */
record DefinitionReader(Store store, SchedulerNode node) {
  private static final Logger LOG = LoggerFactory.getLogger(DefinitionReader.class);

  Optional<JobDetail> findJob(JobKey key) {
    return store.catalog().job(QuartzMapper.toKey(key)).map(node.mapper::toJobDetail);
  }

  Optional<Trigger> findTrigger(TriggerKey key) {
    return store.catalog().trigger(QuartzMapper.toKey(key)).map(node.mapper::toTrigger);
  }

  Optional<Calendar> findCalendar(String name) {
    return store
        .catalog()
        .calendar(name)
        .map(each -> CalendarMapping.toCalendar(each.definition()));
  }

  Trigger.TriggerState getTriggerState(TriggerKey key) {
    return store
        .catalog()
        .trigger(QuartzMapper.toKey(key))
        .map(trigger -> Trigger.TriggerState.valueOf(trigger.state().name()))
        .orElse(Trigger.TriggerState.NONE);
  }

  <K> Set<K> listKeys(Kind kind, GroupMatcher<?> matcher, Function<Key, K> convert) {
    return store.catalog().keys(kind, selectGroups(kind, matcher)).stream()
        .map(convert)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  List<JobDetail> listJobs(GroupMatcher<JobKey> matcher) {
    List<JobDetail> details = new ArrayList<>();
    List<String> groups = selectGroups(Kind.JOB, matcher);

    for (String group : groups) {
      KeyQuery.ALL
          .inGroup(group)
          .all(store.catalog()::jobs, job -> job.definition().key())
          .forEach(job ->
              addIfReadable(details, job.definition().key(), () -> node.mapper.toJobDetail(job)));
    }
    return details;
  }

  List<Trigger> listTriggers(JobKey job) {
    Key jobKey = QuartzMapper.toKey(job);
    if (store.catalog().hasMoreTriggersThan(jobKey, Limits.MAX_LIST_SIZE)) {
      throw BelfryException.invalid(
          "Job %s has more than %d triggers, the limit for one list. Read them in pages, with catalog().triggers."
              .formatted(jobKey, Limits.MAX_LIST_SIZE));
    }
    List<Trigger> triggers = new ArrayList<>();
    KeyQuery.ALL
        .ofJob(jobKey)
        .all(store.catalog()::triggers, trigger -> trigger.definition().key())
        .forEach(each ->
            addIfReadable(triggers, each.definition().key(), () -> node.mapper.toTrigger(each)));
    return triggers;
  }

  private List<String> selectGroups(Kind kind, @Nullable GroupMatcher<?> matcher) {
    return GroupMatchers.selectGroups(matcher, () -> store.catalog().groups(kind));
  }

  /** One damaged row must not hide the others. The lists of keys and the catalog still show it. */
  private static <T> void addIfReadable(List<T> list, Key key, Supplier<T> read) {
    try {
      list.add(read.get());
    } catch (BelfryException | IllegalArgumentException e) {
      LOG.warn("{} is omitted from a list because it cannot be read: {}", key, e.getMessage());
    }
  }
}
