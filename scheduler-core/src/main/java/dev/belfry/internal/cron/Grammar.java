package dev.belfry.internal.cron;

/** The three families of cron syntax. */
public enum Grammar {
  QUARTZ,
  SPRING,
  UNIX;

  /** Detects the grammar from the field count and {@code ?}. Throws if no grammar fits. */
  public static Grammar detect(String expression) {
    CronText text = new CronText(expression);
    if (text.isMacro()) {
      return UNIX;
    }
    return switch (text.fields().size()) {
      case 5 -> UNIX;
      case 6 -> text.normalized().contains("?") ? QUARTZ : SPRING;
      case 7 -> QUARTZ;
      default -> throw text.newFieldCountError("5 (Unix), 6 (Spring or Quartz) or 7 (Quartz)");
    };
  }
}
