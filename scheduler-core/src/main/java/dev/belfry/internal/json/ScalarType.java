package dev.belfry.internal.json;

import dev.belfry.internal.json.JobDataFormat.JobDataException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A type of job data whose values are a single string. */
record ScalarType(
    String tag, Class<?> type, Function<Object, String> printer, Function<String, ?> parser) {
  private static final Map<String, ScalarType> BY_TAG = new HashMap<>();
  private static final Map<Class<?>, ScalarType> BY_CLASS = new HashMap<>();

  static {
    register("@string", String.class, text -> text);
    register("@boolean", Boolean.class, ScalarType::parseBoolean);
    register("@char", Character.class, ScalarType::parseChar);
    register("@byte", Byte.class, Byte::valueOf);
    register("@short", Short.class, Short::valueOf);
    register("@int", Integer.class, Integer::valueOf);
    register("@long", Long.class, Long::valueOf);
    register("@float", Float.class, Float::valueOf);
    register("@double", Double.class, Double::valueOf);
    register("@bigInteger", BigInteger.class, BigInteger::new);
    register("@bigDecimal", BigDecimal.class, BigDecimal::new);
    register("@uuid", UUID.class, UUID::fromString);
    register(
        "@bytes", byte[].class, Base64.getEncoder()::encodeToString, Base64.getDecoder()::decode);
    registerDate("@date", Date.class, Date::new);
    registerDate("@sqlDate", java.sql.Date.class, java.sql.Date::new);
    registerDate("@sqlTime", Time.class, Time::new);
    register(
        "@sqlTimestamp",
        Timestamp.class,
        time -> time.toInstant().toString(),
        text -> Timestamp.from(Instant.parse(text)));
    register("@instant", Instant.class, Instant::parse);
    register("@duration", Duration.class, Duration::parse);
    register("@period", Period.class, Period::parse);
    register("@localDate", LocalDate.class, LocalDate::parse);
    register("@localTime", LocalTime.class, LocalTime::parse);
    register("@localDateTime", LocalDateTime.class, LocalDateTime::parse);
    register("@offsetTime", OffsetTime.class, OffsetTime::parse);
    register("@offsetDateTime", OffsetDateTime.class, OffsetDateTime::parse);
    register("@zonedDateTime", ZonedDateTime.class, ZonedDateTime::parse);
    register("@year", Year.class, text -> Year.of(Integer.parseInt(text)));
    // YearMonth.toString leaves out the sign that its parser needs after the year 9999.
    DateTimeFormatter yearMonth = DateTimeFormatter.ofPattern("uuuu-MM", Locale.ROOT);
    register("@yearMonth", YearMonth.class, yearMonth::format, YearMonth::parse);
    register("@monthDay", MonthDay.class, MonthDay::parse);
    register("@zoneOffset", ZoneOffset.class, ZoneOffset::of);
    register("@zoneId", ZoneId.class, ZoneId::of);
    BY_CLASS.put(ZoneId.of("UTC").getClass(), BY_CLASS.get(ZoneId.class));
  }

  static @Nullable ScalarType forTag(String tag) {
    return BY_TAG.get(tag);
  }

  /** Matches the class itself, never a subclass, which would read back as another type. */
  static @Nullable ScalarType forClass(Class<?> type) {
    return BY_CLASS.get(type);
  }

  static Collection<ScalarType> getAll() {
    return BY_TAG.values();
  }

  String print(Object value) {
    return checkLength(printer.apply(value));
  }

  Object parse(String text) {
    checkLength(text);
    try {
      return parser.apply(text);
    } catch (RuntimeException e) {
      throw new JobDataException("the text under " + tag + " is not a " + type.getTypeName());
    }
  }

  private String checkLength(String text) {
    if (text.length() > JobDataFormat.MAX_NUMBER_LENGTH && Number.class.isAssignableFrom(type)) {
      throw new JobDataException(
          "a %s is longer than %s characters"
              .formatted(type.getName(), JobDataFormat.MAX_NUMBER_LENGTH));
    }
    return text;
  }

  private static <T> void register(String tag, Class<T> type, Function<String, T> parser) {
    register(tag, type, Object::toString, parser);
  }

  private static <T> void register(
      String tag, Class<T> type, Function<T, String> printer, Function<String, T> parser) {
    ScalarType scalar = new ScalarType(tag, type, printer.compose(type::cast), parser);
    BY_TAG.put(tag, scalar);
    BY_CLASS.put(type, scalar);
  }

  private static <T extends Date> void registerDate(
      String tag, Class<T> type, LongFunction<T> create) {
    register(
        tag,
        type,
        date -> Instant.ofEpochMilli(date.getTime()).toString(),
        text -> create.apply(Instant.parse(text).toEpochMilli()));
  }

  private static Boolean parseBoolean(String text) {
    if (!text.equals("true") && !text.equals("false")) {
      throw new IllegalArgumentException();
    }
    return text.equals("true");
  }

  private static Character parseChar(String text) {
    if (text.length() != 1) {
      throw new IllegalArgumentException();
    }
    return text.charAt(0);
  }
}
