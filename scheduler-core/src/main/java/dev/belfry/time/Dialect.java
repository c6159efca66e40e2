package dev.belfry.time;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.belfry.internal.cron.Grammar;

/** The syntax variants of a cron expression. */
public enum Dialect {
  /** Six or seven fields, from seconds to year. Sunday is 1, and one day field is {@code ?}. */
  @JsonProperty("quartz")
  QUARTZ(Grammar.QUARTZ),
  /** Six fields, from seconds. Monday is 1, and a day must match both day fields. */
  @JsonProperty("spring")
  SPRING(Grammar.SPRING),
  /** Five fields, from minutes. Monday is 1, and a day may match either restricted day field. */
  @JsonProperty("unix")
  UNIX(Grammar.UNIX);

  final Grammar grammar;

  Dialect(Grammar grammar) {
    this.grammar = grammar;
  }

  /**
   * Five fields or a macro is Unix; seven, or six with {@code ?}, is Quartz; six without is Spring.
   *
   * @throws IllegalArgumentException for any other number of fields
   */
  public static Dialect detect(String expression) {
    return valueOf(Grammar.detect(CronZonePrefix.remove(expression)).name());
  }
}
