package dev.belfry.internal.json;

import dev.belfry.internal.json.JobDataFormat.JobDataException;
import java.io.File;
import java.lang.reflect.Modifier;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Currency;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.quartz.JobDataMap;
import org.quartz.JobKey;
import org.quartz.TimeOfDay;
import org.quartz.TriggerKey;

/**
 * A JDK or Quartz value type that is converted to other job data, and stored under {@code @object}
 * with its class name. These types have no tags of their own, because a new tag would change the
 * meaning of stored maps that use the same text as a key.
 *
 * @param isVerified whether a value must equal its decoded copy, for types that can lose state
 */
@SuppressWarnings("JdkObsolete") // Legacy types must read back with their own classes.
record ConvertedType(
    Class<?> type,
    boolean isVerified,
    Function<Object, Object> encoder,
    Function<Object, ?> decoder) {
  private static final Map<String, ConvertedType> BY_NAME = new LinkedHashMap<>();

  static {
    registerText(URI.class, true, URI::toString, URI::create);
    // URL.equals resolves host names, so URLs are not compared.
    registerText(
        URL.class, false, url -> URI.create(url.toString()).toString(), ConvertedType::parseUrl);
    registerText(File.class, true, File::getPath, File::new);
    registerText(Path.class, true, Path::toString, Path::of);
    registerText(Charset.class, true, Charset::name, Charset::forName);
    registerText(Currency.class, true, Currency::getCurrencyCode, Currency::getInstance);
    registerText(StringBuilder.class, false, Object::toString, StringBuilder::new);
    registerText(StringBuffer.class, false, Object::toString, StringBuffer::new);
    register(Locale.class, true, ConvertedType::encodeLocale, ConvertedType::decodeLocale);
    register(TimeZone.class, true, ConvertedType::encodeTimeZone, ConvertedType::decodeTimeZone);
    register(BitSet.class, true, BitSet::toByteArray, bytes -> BitSet.valueOf((byte[]) bytes));
    register(
        AtomicBoolean.class,
        false,
        AtomicBoolean::get,
        value -> new AtomicBoolean((Boolean) value));
    register(
        AtomicInteger.class,
        false,
        AtomicInteger::get,
        value -> new AtomicInteger((Integer) value));
    register(
        AtomicLong.class,
        false,
        AtomicLong::get,
        value -> new AtomicLong(((Number) value).longValue()));
    registerTuple(
        GregorianCalendar.class,
        true,
        ConvertedType::encodeCalendar,
        ConvertedType::decodeCalendar);
    registerTuple(
        Pattern.class,
        false,
        pattern -> List.of(pattern.pattern(), pattern.flags()),
        items -> Pattern.compile((String) items.get(0), (Integer) items.get(1)));
    registerTuple(
        Optional.class,
        false,
        optional -> ((Optional<?>) optional).stream().toList(),
        items -> items.stream().findFirst());
    registerTuple(
        JobKey.class,
        true,
        key -> List.of(key.getGroup(), key.getName()),
        items -> new JobKey((String) items.get(1), (String) items.get(0)));
    registerTuple(
        TriggerKey.class,
        true,
        key -> List.of(key.getGroup(), key.getName()),
        items -> new TriggerKey((String) items.get(1), (String) items.get(0)));
    registerTuple(
        TimeOfDay.class,
        true,
        time -> List.of(time.getHour(), time.getMinute(), time.getSecond()),
        items ->
            new TimeOfDay((Integer) items.get(0), (Integer) items.get(1), (Integer) items.get(2)));
    register(
        JobDataMap.class,
        false,
        map -> new LinkedHashMap<>(new TreeMap<>(map.getWrappedMap())),
        entries -> new JobDataMap((Map<?, ?>) entries));
  }

  static @Nullable ConvertedType forName(String className) {
    return BY_NAME.get(className);
  }

  /** Matches a subclass only if the type is abstract; any other would lose its class. */
  static @Nullable ConvertedType forValue(Object value) {
    for (ConvertedType converted : BY_NAME.values()) {
      Class<?> type = converted.type;
      if (type == value.getClass()
          || (Modifier.isAbstract(type.getModifiers()) && type.isInstance(value))) {
        return converted;
      }
    }
    return null;
  }

  Object encode(Object value) {
    Object encoded;
    try {
      encoded = encoder.apply(value);
    } catch (RuntimeException e) {
      throw new JobDataException(
          "this " + type.getName() + " cannot be stored (" + e.getClass().getSimpleName() + ")");
    }
    if (isVerified && !value.equals(decode(encoded))) {
      throw new JobDataException(
          "this " + value.getClass().getName() + " would not read back the same");
    }
    return encoded;
  }

  Object decode(@Nullable Object encoded) {
    try {
      return decoder.apply(Objects.requireNonNull(encoded));
    } catch (RuntimeException e) {
      throw new JobDataException("the value is not a valid " + type.getName());
    }
  }

  private static <T> void register(
      Class<T> type, boolean isVerified, Function<T, Object> encoder, Function<Object, T> decoder) {
    BY_NAME.put(
        type.getName(), new ConvertedType(type, isVerified, encoder.compose(type::cast), decoder));
  }

  private static <T> void registerText(
      Class<T> type, boolean isVerified, Function<T, String> printer, Function<String, T> parser) {
    register(type, isVerified, printer::apply, text -> parser.apply((String) text));
  }

  private static <T> void registerTuple(
      Class<T> type,
      boolean isVerified,
      Function<T, List<?>> encoder,
      Function<List<?>, T> decoder) {
    register(
        type,
        isVerified,
        value -> new ArrayList<>(encoder.apply(value)),
        items -> decoder.apply((List<?>) items));
  }

  private static URL parseUrl(String text) {
    try {
      return URI.create(text).toURL();
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** An ill-formed locale, such as one with the language "en_US", has no language tag. */
  private static Object encodeLocale(Locale locale) {
    String tag = locale.toLanguageTag();
    return Locale.forLanguageTag(tag).equals(locale)
        ? tag
        : new ArrayList<>(List.of(locale.getLanguage(), locale.getCountry(), locale.getVariant()));
  }

  private static Locale decodeLocale(Object encoded) {
    return encoded instanceof List<?> items
        ? Locale.of((String) items.get(0), (String) items.get(1), (String) items.get(2))
        : new Locale.Builder().setLanguageTag((String) encoded).build();
  }

  private static Object encodeTimeZone(TimeZone zone) {
    return zone instanceof SimpleTimeZone
        ? new ArrayList<>(List.of(zone.getID(), zone.getRawOffset()))
        : zone.getID();
  }

  private static TimeZone decodeTimeZone(Object encoded) {
    if (encoded instanceof List<?> items) {
      return new SimpleTimeZone((Integer) items.get(1), (String) items.get(0));
    }
    TimeZone zone = TimeZone.getTimeZone((String) encoded);
    if (!zone.getID().equals(encoded)) {
      throw new IllegalArgumentException("TimeZone substitutes GMT for an unknown id");
    }
    return zone;
  }

  private static List<?> encodeCalendar(GregorianCalendar calendar) {
    return List.of(
        calendar.toInstant(),
        calendar.getTimeZone(),
        calendar.getFirstDayOfWeek(),
        calendar.getMinimalDaysInFirstWeek(),
        calendar.isLenient(),
        calendar.getGregorianChange());
  }

  private static GregorianCalendar decodeCalendar(List<?> items) {
    GregorianCalendar calendar = new GregorianCalendar((TimeZone) items.get(1));
    calendar.setFirstDayOfWeek((Integer) items.get(2));
    calendar.setMinimalDaysInFirstWeek((Integer) items.get(3));
    calendar.setLenient((Boolean) items.get(4));
    calendar.setGregorianChange((Date) items.get(5));
    calendar.setTimeInMillis(((Instant) items.get(0)).toEpochMilli());
    return calendar;
  }
}
