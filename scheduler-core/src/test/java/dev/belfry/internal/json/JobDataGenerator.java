package dev.belfry.internal.json;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.MonthDay;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Seeded job data of every supported kind. */
final class JobDataGenerator {
  enum Side {
    BUY {
      @Override
      public String toString() {
        return "buy";
      }
    },
    SELL
  }

  record Payment(String payee, BigDecimal amount, ZonedDateTime due, List<Side> sides) {}

  /** Its field has no declared type, so its contents need the typed form. */
  record Envelope(Object content) {}

  private static final List<String> FRAGMENTS =
      List.of("@", "@long", "@object", "\0", "\ud800", "\udc00", "😀", "\"", "\\", "\n", "利", "a");

  private final Random random;

  JobDataGenerator(long seed) {
    random = new Random(seed);
  }

  /** The outermost keys cannot hold a lone surrogate. */
  Map<String, Object> nextData(int depth) {
    Map<String, Object> data = nextMap(depth);
    data.keySet().removeIf(key -> !StandardCharsets.UTF_8.newEncoder().canEncode(key));
    return data;
  }

  private Map<String, Object> nextMap(int depth) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = random.nextInt(5); i > 0; i--) {
      map.put(nextText(), nextValue(depth));
    }
    return map;
  }

  @SuppressWarnings("JdkObsolete") // LinkedList is one of the kinds under test.
  private Object nextValue(int depth) {
    if (depth == 0 || random.nextBoolean()) {
      return random.nextInt(20) == 0 ? null : nextScalar();
    }
    List<Object> items = new ArrayList<>(nextMap(depth - 1).values());
    return switch (random.nextInt(22)) {
      case 0 -> items;
      case 1 -> new LinkedList<>(items);
      case 2 -> Arrays.asList(items.toArray());
      case 3 -> items.stream().toList();
      case 4 -> Collections.unmodifiableList(items);
      case 5 -> new HashSet<>(Arrays.asList(nextScalar(), nextScalar(), null));
      case 6 -> new LinkedHashSet<>(List.of(nextScalar(), nextScalar()));
      case 7 -> new TreeSet<>(List.of(nextText(), nextText()));
      case 8 -> Set.of(random.nextLong(), nextText(), Side.BUY);
      case 9 -> nextMap(depth - 1);
      case 10 -> new HashMap<>(nextMap(depth - 1));
      case 11 -> new TreeMap<>(nextMap(depth - 1));
      case 12 -> new LinkedHashMap<>(Collections.singletonMap(nextScalar(), items));
      case 13 -> new ConcurrentHashMap<>(Map.of(random.nextLong(), items, Side.SELL, nextText()));
      case 14 -> items.toArray();
      case 15 -> new long[][] {{random.nextLong()}, {}, null};
      case 16 -> new Object[] {nextText().toCharArray(), new float[] {Float.NaN, -0f}, new Side[1]};
      case 17 -> random.nextBoolean() ? EnumSet.noneOf(Side.class) : EnumSet.of(Side.BUY);
      case 18 -> new EnumMap<>(Map.of(Side.BUY, items));
      case 19 -> new BigInteger(100, random).toByteArray();
      case 20 -> new Envelope(new Object[] {1L, items});
      default -> Map.of(nextText(), items);
    };
  }

  private Object nextScalar() {
    ZonedDateTime time = nextTime();
    long millis = time.toInstant().toEpochMilli();
    return pickRandom(
        List.of(
            nextText(),
            random.nextBoolean(),
            (char) random.nextInt(),
            (byte) random.nextInt(),
            (short) random.nextInt(),
            random.nextInt(),
            random.nextLong() >> random.nextInt(64),
            Float.intBitsToFloat(random.nextInt()),
            Double.longBitsToDouble(random.nextLong()),
            pickRandom(List.of(Double.NaN, -0.0, 1.0, Double.NEGATIVE_INFINITY, Double.MIN_VALUE)),
            new BigInteger(random.nextInt(100), random),
            nextDecimal(),
            new UUID(random.nextLong(), random.nextLong()),
            new Date(millis),
            new java.sql.Date(millis),
            new Time(millis),
            Timestamp.from(time.toInstant()),
            time,
            time.toInstant(),
            time.toLocalDate(),
            time.toLocalTime(),
            time.toLocalDateTime(),
            time.toOffsetDateTime(),
            time.toOffsetDateTime().toOffsetTime(),
            time.getZone(),
            time.getOffset(),
            Year.from(time),
            YearMonth.from(time),
            MonthDay.from(time),
            DayOfWeek.from(time),
            Duration.ofNanos(random.nextLong()),
            Period.of(random.nextInt(), random.nextInt(), random.nextInt()),
            pickRandom(List.of(Side.values())),
            new Payment(nextText(), nextDecimal(), time, List.of(Side.BUY))));
  }

  private BigDecimal nextDecimal() {
    return BigDecimal.valueOf(random.nextInt(1000) * 10L, random.nextInt(40) - 20);
  }

  private ZonedDateTime nextTime() {
    return Instant.ofEpochSecond(random.nextLong() >> (23 + random.nextInt(12)))
        .plusNanos(random.nextInt(1_000_000_000))
        .atZone(ZoneId.of(pickRandom(List.of("America/New_York", "UTC", "Z", "+05:45", "GMT+8"))));
  }

  private String nextText() {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(4); i > 0; i--) {
      text.append(pickRandom(FRAGMENTS));
    }
    return text.toString();
  }

  private <T> T pickRandom(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
