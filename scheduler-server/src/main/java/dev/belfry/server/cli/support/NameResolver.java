package dev.belfry.server.cli.support;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.server.document.KeyNames;
import dev.belfry.store.Catalog;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Resolves "name" or "group/name" to an existing key. Either part may contain a slash. */
public final class NameResolver {
  private final Catalog catalog;

  NameResolver(Catalog catalog) {
    this.catalog = catalog;
  }

  public Key requireJob(String text) {
    return require(Kind.JOB, text);
  }

  public Key require(Kind kind, String text) {
    return find(kind, text)
        .orElseThrow(
            () -> notFound(TextNormalizer.formatConstant(kind), text, listSuggestions(kind)));
  }

  public static void requireKnown(String noun, String name, Collection<String> known) {
    if (!known.contains(name)) {
      throw notFound(noun, name, known);
    }
  }

  private static BelfryException notFound(String noun, String name, Collection<String> known) {
    return new BelfryException(
        BelfryException.Reason.NOT_FOUND,
        "There is no "
            + noun
            + " "
            + TextNormalizer.quote(name)
            + "."
            + TextNormalizer.formatSuggestion(name, known));
  }

  public Optional<Key> find(Kind kind, String text) {
    return KeyNames.parseCandidates(text).stream().filter(key -> exists(kind, key)).findFirst();
  }

  private boolean exists(Kind kind, Key key) {
    return switch (kind) {
      case JOB -> catalog.job(key).isPresent();
      case TRIGGER -> catalog.trigger(key).isPresent();
      case CALENDAR ->
          key.group().equals(Key.DEFAULT_GROUP) && catalog.calendar(key.name()).isPresent();
      case QUEUE -> false;
    };
  }

  private List<String> listSuggestions(Kind kind) {
    KeyQuery page = KeyQuery.ALL.page(null, Limits.MAX_PAGE_SIZE);
    return switch (kind) {
      case JOB ->
          catalog.jobs(page).stream().map(job -> job.definition().key().toString()).toList();
      case TRIGGER ->
          catalog.triggers(page).stream().map(t -> t.definition().key().toString()).toList();
      case CALENDAR -> catalog.calendarNames();
      case QUEUE -> List.of();
    };
  }
}
