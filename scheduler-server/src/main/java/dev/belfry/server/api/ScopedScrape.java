package dev.belfry.server.api;

import dev.belfry.jdbc.internal.scope.Scope;
import dev.belfry.model.Key;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Filters a Prometheus scrape for a limited caller. A sample is kept only if its labels "group" and
 * "name" are those of a job in the scope, because every other one adds up all groups.
 */
final class ScopedScrape {
  private static final Pattern LABEL = Pattern.compile("(\\w+)=\"((?:[^\"\\\\]++|\\\\.)*+)\"");

  private ScopedScrape() {}

  static String filter(String scrape, Scope scope) {
    return scope.isAll()
        ? scrape
        : Pattern.compile("\n")
            .splitAsStream(scrape)
            .filter(line ->
                line.startsWith("#")
                    || line.startsWith("belfry_store_up ")
                    || isInScope(line, scope))
            .collect(Collectors.joining("\n", "", "\n"));
  }

  private static boolean isInScope(String sample, Scope scope) {
    String group = "";
    String name = "";
    for (Matcher label = LABEL.matcher(sample); label.find(); ) {
      switch (label.group(1)) {
        case "group" -> group = label.group(2).translateEscapes();
        case "name" -> name = label.group(2).translateEscapes();
        default -> {}
      }
    }
    return !group.isBlank() && !name.isBlank() && scope.includesJob(new Key(group, name));
  }
}
