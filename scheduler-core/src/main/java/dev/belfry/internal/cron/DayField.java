package dev.belfry.internal.cron;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The day-of-month or day-of-week field: plain values, and days selected by a rule. */
record DayField(Field field, BitSet values, List<DayRule> rules) {

  static DayField parse(Field field, FieldParser reader, Grammar grammar) {
    BitSet values = new BitSet();
    List<DayRule> rules = new ArrayList<>();
    for (String item : reader.text().equals("?") ? List.of("*") : reader.splitItems()) {
      if (field == Field.DAY_OF_MONTH && (item.startsWith("L") || item.endsWith("W"))) {
        rules.add(parseDayOfMonthRule(item, reader));
      } else if (field == Field.DAY_OF_WEEK && item.equals("L") && grammar == Grammar.QUARTZ) {
        values.or(reader.parseRange("SAT"));
      } else if (field == Field.DAY_OF_WEEK && (item.endsWith("L") || item.contains("#"))) {
        rules.add(parseDayOfWeekRule(item, reader));
      } else {
        values.or(reader.parseRange(item));
      }
    }
    return new DayField(field, values, List.copyOf(rules));
  }

  private static DayRule parseDayOfMonthRule(String item, FieldParser reader) {
    boolean nearest = item.endsWith("W");
    String day = nearest ? item.substring(0, item.length() - 1) : item;
    DayRule rule;
    if (day.equals("L")) {
      rule = new DayRule.FromEnd(0);
    } else if (day.startsWith("L-")) {
      rule = new DayRule.FromEnd(reader.parseNumber("offset", day.substring(2), 0, 30));
    } else {
      rule = new DayRule.Fixed(reader.parseNumber(nearest ? "day before W" : "value", day, 1, 31));
    }
    return nearest ? new DayRule.NearestWeekday(rule) : rule;
  }

  private static DayRule parseDayOfWeekRule(String item, FieldParser reader) {
    int hash = item.indexOf('#');
    if (hash < 0) {
      return new DayRule.Last(reader.parseSingleValue(item.substring(0, item.length() - 1)));
    }
    return new DayRule.Nth(
        reader.parseSingleValue(item.substring(0, hash)),
        reader.parseNumber("count after #", item.substring(hash + 1), 1, 5));
  }

  boolean isEveryDay() {
    return values.cardinality() == field.size();
  }

  /** The matching days of a month with this first weekday and length, as bits 1 to 31. */
  int getMatchingDays(int firstWeekday, int length) {
    int days = 0;
    for (int day = 1; day <= length; day++) {
      if (values.get(field == Field.DAY_OF_MONTH ? day : (firstWeekday + day - 2) % 7 + 1)) {
        days |= 1 << day;
      }
    }
    for (DayRule rule : rules) {
      int day = rule.resolveDay(firstWeekday, length);
      if (day >= 1 && day <= length) {
        days |= 1 << day;
      }
    }
    return days;
  }
}
