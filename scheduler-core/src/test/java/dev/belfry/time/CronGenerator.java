package dev.belfry.time;

import static dev.belfry.time.TimeFixtures.pickRandom;

import java.util.List;
import java.util.Random;

/** Generates expressions that Belfry and the dialect's own library should interpret identically. */
final class CronGenerator {
  private static final List<String> DAYS = List.of("MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN");

  private final Random random;
  private final boolean quartz;

  CronGenerator(Random random, Dialect dialect) {
    this.random = random;
    this.quartz = dialect == Dialect.QUARTZ;
  }

  String nextExpression() {
    boolean byWeek = random.nextBoolean();
    String other = quartz ? "?" : "*";
    String month =
        random.nextInt(8) == 0 ? pickRandom(random, List.of("FEB", "jun-aug")) : nextField(1, 12);
    String both = quartz || random.nextInt(4) > 0 ? other : nextField(1, 28);
    return String.join(
            " ",
            nextField(0, 59),
            nextField(0, 59),
            nextField(0, 23),
            byWeek ? both : nextDayOfMonth(),
            month,
            byWeek ? nextDayOfWeek(both.equals(other)) : other)
        + (quartz && random.nextInt(5) == 0
            ? " " + pickRandom(random, List.of("2027", "2020-2035/3"))
            : "");
  }

  private String nextDayOfMonth() {
    return switch (random.nextInt(8)) {
      case 0 -> "L";
      case 1 -> "L-" + nextInt(1, 20);
      default -> nextField(1, 31);
    };
  }

  private String nextDayOfWeek(boolean special) {
    return switch (random.nextInt(7) + (special ? 0 : 2)) {
      case 0 -> nextInt(1, 7) + "L";
      case 1 -> pickRandom(random, DAYS) + "#" + nextInt(1, 4);
      case 2 -> DAYS.get(nextInt(0, 2)) + "-" + DAYS.get(nextInt(3, 6));
      default -> nextField(1, 7);
    };
  }

  private String nextField(int min, int max) {
    int a = nextInt(min, max - 1);
    int b = nextInt(a + 1, max);
    // Only Quartz has ranges that wrap.
    String range = quartz && random.nextBoolean() ? b + "-" + a : a + "-" + b;
    return switch (random.nextInt(8)) {
      case 0, 1 -> "*";
      case 2 -> "*/" + nextInt(1, max);
      case 3 -> a + "/" + nextInt(1, max);
      case 4 -> range;
      case 5 -> range + "/" + nextInt(1, 5);
      case 6 -> a + "," + b;
      default -> Integer.toString(nextInt(min, max));
    };
  }

  private int nextInt(int min, int max) {
    return min + random.nextInt(max - min + 1);
  }
}
