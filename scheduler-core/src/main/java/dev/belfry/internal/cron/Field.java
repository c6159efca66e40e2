package dev.belfry.internal.cron;

/** The fields of an expression, with their bounds. */
enum Field {
  SECOND("second", 0, 59),
  MINUTE("minute", 0, 59),
  HOUR("hour", 0, 23),
  DAY_OF_MONTH("day-of-month", 1, 31),
  MONTH("month", 1, 12),
  DAY_OF_WEEK("day-of-week", 1, 7),
  YEAR("year", 1970, 9999);

  final String label;
  final int min;
  final int max;

  Field(String label, int min, int max) {
    this.label = label;
    this.min = min;
    this.max = max;
  }

  int size() {
    return max - min + 1;
  }
}
