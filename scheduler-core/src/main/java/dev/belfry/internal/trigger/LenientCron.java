package dev.belfry.internal.trigger;

import dev.belfry.internal.cron.CronRewriter;
import dev.belfry.internal.cron.Grammar;
import dev.belfry.time.Dialect;
import dev.belfry.time.Schedule;
import java.text.ParseException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.quartz.CronExpression;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Parses cron expressions that arrive through Quartz's or Spring's API, with the meaning that they
 * have there. A malformed expression that the library accepts is rewritten in strict syntax, and a
 * warning is logged once. The original text is retained as {@link
 * Schedule.Cron#declaredExpression}, so no node needs lenient parsing to compute fire times.
 */
public final class LenientCron {
  private static final Logger log = LoggerFactory.getLogger(LenientCron.class);
  private static final int MAX_CACHE_SIZE = 10_000;

  /** 30 February: the strict equivalent of a Spring expression with a day that no month has. */
  private static final List<String> NO_FIRE_TIME = List.of("0", "0", "0", "30", "2", "*");

  private static final Map<String, Schedule.Cron> QUARTZ_CACHE = new ConcurrentHashMap<>();
  private static final Map<String, Schedule.Cron> SPRING_CACHE = new ConcurrentHashMap<>();

  private LenientCron() {}

  /**
   * Parses an expression strictly, or as Quartz does if the strict parser rejects it. A well-formed
   * expression is thus read in full, also where Quartz ignores a part: {@code MONDAY-FRIDAY}.
   *
   * @throws IllegalArgumentException if both parsers reject it, or a field matches no value
   */
  public static Schedule.Cron parseQuartz(String expression) {
    return getOrParse(QUARTZ_CACHE, expression, LenientCron::selectQuartzMeaning);
  }

  /**
   * Returns the schedule on which Quartz itself fires an expression that it accepts.
   *
   * @throws IllegalArgumentException if a field matches no value
   */
  public static Schedule.Cron emulateQuartz(String expression) {
    return convertQuartz(expression);
  }

  /**
   * Parses an expression as Spring does, or strictly if Spring rejects it.
   *
   * @throws IllegalArgumentException if both parsers reject it
   */
  public static Schedule.Cron parseSpring(String expression) {
    return getOrParse(SPRING_CACHE, expression, text -> warnIfRewritten(convertSpring(text)));
  }

  private static Schedule.Cron getOrParse(
      Map<String, Schedule.Cron> cache, String expression, Function<String, Schedule.Cron> parser) {
    if (expression == null) {
      throw new IllegalArgumentException("Missing cron expression");
    }
    if (cache.size() >= MAX_CACHE_SIZE) {
      cache.clear();
    }
    return cache.computeIfAbsent(expression, parser);
  }

  private static Schedule.Cron selectQuartzMeaning(String expression) {
    try {
      return new Schedule.Cron(expression, Dialect.QUARTZ);
    } catch (IllegalArgumentException malformed) {
      return warnIfRewritten(convertQuartz(expression));
    }
  }

  private static Schedule.Cron convertQuartz(String expression) {
    List<String> declared =
        Stream.of(expression.split("[ \t]", -1)).filter(field -> !field.isEmpty()).toList();
    List<String> effective;
    try {
      effective = QuartzCronFields.toStrict(declared);
    } catch (ParseException rejectedByQuartz) {
      return new Schedule.Cron(expression, Dialect.QUARTZ);
    }
    List<String> rewritten =
        CronRewriter.rewrite(Grammar.QUARTZ, declared, effective, CronExpression.MAX_YEAR);
    int emptyIndex = rewritten.indexOf("");
    if (emptyIndex >= 0) {
      throw new IllegalArgumentException(
          "The cron expression '%s' can never fire: in Quartz, its field %s, '%s', matches no value"
              .formatted(expression, emptyIndex + 1, declared.get(emptyIndex)));
    }
    return toSchedule(expression, Dialect.QUARTZ, declared, rewritten);
  }

  private static Schedule.Cron convertSpring(String expression) {
    List<String> declared =
        Stream.of(expression.split(" ", -1)).filter(field -> !field.trim().isEmpty()).toList();
    if (declared.size() != NO_FIRE_TIME.size()) {
      return new Schedule.Cron(expression, Dialect.SPRING);
    }
    List<String> rewritten =
        CronRewriter.rewrite(
            Grammar.SPRING, declared, SpringCronFields.toStrict(declared), CronExpression.MAX_YEAR);
    return toSchedule(
        expression, Dialect.SPRING, declared, rewritten.contains("") ? NO_FIRE_TIME : rewritten);
  }

  private static Schedule.Cron toSchedule(
      String expression, Dialect dialect, List<String> declared, List<String> rewritten) {
    return rewritten.equals(declared)
        ? new Schedule.Cron(expression, dialect)
        : new Schedule.Cron(String.join(" ", rewritten), dialect, expression);
  }

  private static Schedule.Cron warnIfRewritten(Schedule.Cron cron) {
    if (cron.declaredExpression() != null) {
      log.warn(
          "{} interprets the cron expression '{}' as '{}': {}. Belfry uses the same fire times;"
              + " correct the expression if they are not the intended ones.",
          cron.dialect() == Dialect.QUARTZ ? "Quartz" : "Spring",
          cron.declaredExpression(),
          cron.expression(),
          cron.describe());
    }
    return cron;
  }
}
