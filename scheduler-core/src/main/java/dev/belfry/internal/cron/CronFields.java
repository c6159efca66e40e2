package dev.belfry.internal.cron;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parsed expression, independent of its grammar.
 *
 * @param eitherDay a day may match either day field, rather than both
 * @param years null for every year
 * @param dateFields the restricted date fields by name and text, for messages
 */
record CronFields(
    BitSet seconds,
    BitSet minutes,
    BitSet hours,
    DayField daysOfMonth,
    BitSet months,
    DayField daysOfWeek,
    boolean eitherDay,
    @Nullable BitSet years,
    List<String> dateFields) {

  static CronFields parse(CronText text, Grammar requestedGrammar) {
    Grammar grammar = text.isMacro() ? Grammar.UNIX : requestedGrammar;
    List<FieldParser> readers = new ArrayList<>();
    List<String> texts = expandToSevenFields(text, grammar);
    for (Field field : Field.values()) {
      readers.add(new FieldParser(text, grammar, field, texts.get(readers.size())));
    }
    FieldParser dayOfMonth = readers.get(3);
    FieldParser dayOfWeek = readers.get(5);
    FieldParser year = readers.get(6);
    List<String> dateFields = new ArrayList<>();
    for (FieldParser reader : readers.subList(3, 7)) {
      if (!reader.text().equals("*") && !reader.text().equals("?")) {
        dateFields.add("the " + reader);
      }
    }
    CronFields fields =
        new CronFields(
            readers.get(0).parseValues(),
            readers.get(1).parseValues(),
            readers.get(2).parseValues(),
            DayField.parse(Field.DAY_OF_MONTH, dayOfMonth, grammar),
            readers.get(4).parseValues(),
            DayField.parse(Field.DAY_OF_WEEK, dayOfWeek, grammar),
            grammar == Grammar.UNIX && isRestricted(dayOfMonth) && isRestricted(dayOfWeek),
            year.text().equals("*") ? null : year.parseValues(),
            List.copyOf(dateFields));
    if (grammar == Grammar.QUARTZ
        && dayOfMonth.text().equals("?") == dayOfWeek.text().equals("?")) {
      throw text.newSyntaxError(
          "in Quartz's dialect exactly one of the %s and the %s must be '?'"
              .formatted(dayOfMonth, dayOfWeek));
    }
    return fields;
  }

  /** As in Unix cron, a day field that starts with a star is unrestricted, even with a step. */
  private static boolean isRestricted(FieldParser day) {
    return !day.text().startsWith("*") && !day.text().equals("?");
  }

  private static List<String> expandToSevenFields(CronText text, Grammar grammar) {
    List<String> fields = new ArrayList<>(text.isMacro() ? expandMacro(text) : text.fields());
    int count = fields.size();
    if (grammar == Grammar.UNIX) {
      if (count != 5) {
        throw text.newFieldCountError("5 in the Unix dialect");
      }
      fields.add(0, "0");
    } else if (grammar == Grammar.SPRING && count != 6) {
      throw text.newFieldCountError("6 in Spring's dialect");
    } else if (count != 6 && count != 7) {
      throw text.newFieldCountError("6 or 7 in Quartz's dialect");
    }
    if (fields.size() == 6) {
      fields.add("*");
    }
    return fields;
  }

  private static List<String> expandMacro(CronText text) {
    String fields =
        switch (text.normalized()) {
          case "@YEARLY", "@ANNUALLY" -> "0 0 1 1 *";
          case "@MONTHLY" -> "0 0 1 * *";
          case "@WEEKLY" -> "0 0 * * 0";
          case "@DAILY", "@MIDNIGHT" -> "0 0 * * *";
          case "@HOURLY" -> "0 * * * *";
          default ->
              throw text.newSyntaxError(
                  "the macros are @yearly, @annually, @monthly, @weekly, @daily, @midnight and"
                      + " @hourly");
        };
    return new CronText(fields).fields();
  }
}
