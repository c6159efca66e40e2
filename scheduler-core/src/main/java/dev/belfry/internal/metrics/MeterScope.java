package dev.belfry.internal.metrics;

import dev.belfry.model.Key;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import java.util.Locale;

/** A registry, with the tags that all meters of one scheduler have. */
record MeterScope(MeterRegistry registry, Tags commonTags) {
  /** It returns no {@link Tags}, because the Micrometer of Boot 3 lacks the overloads for them. */
  Iterable<Tag> createTags(String... namesAndValues) {
    return commonTags.and(namesAndValues);
  }

  Iterable<Tag> createTags(Key job, String... namesAndValues) {
    return commonTags.and("group", job.group(), "name", job.name()).and(namesAndValues);
  }

  static String toTagValue(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
