package dev.belfry.internal.cron;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the fields of an expression that the strict parser rejects or interprets differently.
 */
public final class CronRewriter {
  private CronRewriter() {}

  /**
   * Returns the {@code declared} fields, with each one that is not equivalent to its {@code
   * effective} counterpart replaced by it. An effective field that is invalid replaces nothing.
   *
   * @param effective the same fields in strict syntax; an empty string matches no value
   * @param maxYear the last year that the comparison covers
   */
  public static List<String> rewrite(
      Grammar grammar, List<String> declared, List<String> effective, int maxYear) {
    List<String> rewritten = new ArrayList<>();
    List<Field> fields = List.of(Field.values());
    for (int index = 0; index < declared.size(); index++) {
      Field field = fields.get(index);
      ParsedField expected = parse(grammar, field, effective.get(index), maxYear);
      boolean keepsDeclared =
          expected == null || expected.equals(parse(grammar, field, declared.get(index), maxYear));
      rewritten.add((keepsDeclared ? declared : effective).get(index));
    }
    return rewritten;
  }

  private static @Nullable ParsedField parse(
      Grammar grammar, Field field, String text, int maxYear) {
    if (text.isEmpty()) {
      return new ParsedField(new BitSet(), Set.of(), false);
    }
    try {
      CronText normalized = new CronText(text);
      FieldParser parser = new FieldParser(normalized, grammar, field, normalized.normalized());
      if (field == Field.DAY_OF_MONTH || field == Field.DAY_OF_WEEK) {
        DayField days = DayField.parse(field, parser, grammar);
        return new ParsedField(days.values(), Set.copyOf(days.rules()), parser.text().equals("?"));
      }
      return new ParsedField(parser.parseValues().get(0, maxYear + 1), Set.of(), false);
    } catch (IllegalArgumentException invalidSyntax) {
      return null;
    }
  }

  private record ParsedField(BitSet values, Set<DayRule> rules, boolean isUnspecified) {}
}
