package dev.belfry.server.builtin;

import dev.belfry.RunContext;
import dev.belfry.client.document.TextNormalizer;
import dev.belfry.internal.cron.TextFormats;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Text with references such as <code>${run:occurrence}</code>. Any other text stays as it is. */
final class Template {
  static final String SECRET = "secret";
  static final String NODE_URL = "${node:url}";

  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(secret|run|node):([^${}]*+)\\}");
  private static final List<String> RUN_VARIABLES =
      List.of(
          "occurrence",
          "scheduled",
          "business-date",
          "previous-business-date",
          "attempt",
          "shard-index",
          "shard-count");

  private Template() {}

  /** Returns the text, once its references are known to be valid. */
  static String validate(String text, boolean secretsAllowed) {
    return expand(
        text,
        (kind, name) -> {
          if (kind.equals(SECRET) ? !secretsAllowed : !isRunVariable(kind, name)) {
            throw new IllegalArgumentException(
                TextNormalizer.quote("${" + kind + ":" + name + "}")
                    + " is not known here. There are "
                    + TextFormats.formatList(
                        RUN_VARIABLES.stream().map(variable -> "${run:" + variable + "}").toList())
                    + (secretsAllowed ? ", and ${secret:NAME}" : ""));
          }
          return "${" + kind + ":" + name + "}";
        });
  }

  /** Replaces each reference once: what a replacement holds is never read as a reference. */
  static String expand(String text, BiFunction<String, String, String> byKindAndName) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            match -> Matcher.quoteReplacement(byKindAndName.apply(match.group(1), match.group(2))));
  }

  static Stream<String> findSecretNames(String text) {
    return REFERENCE
        .matcher(text)
        .results()
        .filter(match -> match.group(1).equals(SECRET))
        .map(match -> match.group(2));
  }

  static String getRunVariable(RunContext run, String name) {
    return switch (name) {
      case "occurrence" -> run.occurrenceId().toString();
      case "scheduled" -> run.scheduledTime().toString();
      case "shard-index" -> Integer.toString(run.shardIndex());
      case "shard-count" -> Integer.toString(run.shardCount());
      case "business-date" -> run.businessDate().toString();
      case "previous-business-date" -> run.previousBusinessDate().toString();
      default -> Integer.toString(run.attempt());
    };
  }

  private static boolean isRunVariable(String kind, String name) {
    return kind.equals("run") && RUN_VARIABLES.contains(name);
  }
}
