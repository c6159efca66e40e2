package dev.belfry.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.belfry.json.BeanResolver;
import dev.belfry.json.OpaqueValue;
import java.io.File;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Currency;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.quartz.JobDataMap;
import org.quartz.JobKey;
import org.quartz.TimeOfDay;
import org.quartz.TriggerKey;

/** Objects that the plain form cannot represent, JDK and Quartz value types, and beans. */
class TypedObjectTest {
  private static final AtomicBoolean PROBE_INITIALIZED = new AtomicBoolean();
  private static final List<String> PACKAGES = List.of("dev.belfry.internal.json");

  private final ClassLoader loader = getClass().getClassLoader();
  private final JobDataCodec codec = new JobDataCodec(PACKAGES, loader);

  static class Entity {
    long id = 1;

    @JsonFormat(pattern = "yyyy-MM-dd")
    Date created;

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    Map<String, Object> parameters;
  }

  @SuppressWarnings("HidingField") // Entities often redeclare a field of their base class.
  static final class JobEntity extends Entity {
    String id;
    @JsonIgnore String searchValue;
    transient String cache = "initial";

    @JsonFormat(pattern = "yyyy-MM-dd HH:mm:ss")
    public Date getNextValidTime() {
      return new Date(0);
    }
  }

  static final class Money {
    private final BigDecimal amount;
    private final Currency currency;

    Money(String text) {
      amount = new BigDecimal(text.substring(4));
      currency = Currency.getInstance(text.substring(0, 3));
    }

    @JsonValue
    @Override
    public String toString() {
      return currency + " " + amount;
    }
  }

  static final class Reply extends HashMap<String, Object> {
    private static final long serialVersionUID = 1;
    final int status;

    Reply(int status) {
      this.status = status;
    }
  }

  record Holder(Entity entity, Object value) {}

  record Counter(Long count, int added) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  record Tolerant(int count) {}

  static final class Stamped {
    static int clock;
    @JsonIgnore int createdAt = clock;
  }

  static final class Mailer {}

  static final class InitializationProbe {
    static {
      PROBE_INITIALIZED.set(true);
    }
  }

  @Test
  void anEntityIsBoundByItsFieldsRegardlessOfAnnotations() {
    JobEntity entity = new JobEntity();
    ((Entity) entity).id = 7;
    entity.id = "job-7";
    entity.searchValue = "payout";
    entity.created = Timestamp.valueOf("2027-01-01 10:00:00.123456789");
    entity.parameters = new HashMap<>();
    entity.cache = "changed";

    JobEntity copy = (JobEntity) roundTrip(entity);
    assertThat(((Entity) copy).id).isEqualTo(7);
    assertThat(copy.id).isEqualTo("job-7");
    assertThat(copy.searchValue).isEqualTo("payout");
    assertThat(copy.created).isExactlyInstanceOf(Timestamp.class).isEqualTo(entity.created);
    assertThat(copy.parameters).isExactlyInstanceOf(HashMap.class).isEmpty();
    assertThat(copy.cache).isEqualTo("initial");
  }

  @Test
  void fieldsKeepTheRuntimeTypesOfTheirValues() {
    JobEntity entity = new JobEntity();
    entity.parameters = Map.of("account", 5L, "fee", new Money("EUR 1.10"));

    Holder copy =
        (Holder) roundTrip(new Holder(entity, new ArrayList<>(List.of(1L, 2L)).subList(0, 1)));
    assertThat(copy.entity()).isExactlyInstanceOf(JobEntity.class);
    assertThat(copy.entity().parameters).containsEntry("account", 5L);
    assertThat(copy.entity().parameters.get("fee"))
        .isInstanceOf(Money.class)
        .hasToString("EUR 1.10");
    assertThat(copy.value()).isEqualTo(List.of(1L));
  }

  @Test
  void anIgnoredFieldIsStoredEvenIfItHasItsInitialValue() {
    Stamped.clock = 1;
    String json = codec.encode(Map.of("k", new Stamped()));
    Stamped.clock = 2;
    assertThat(((Stamped) codec.decode(json).get("k")).createdAt).isEqualTo(1);
  }

  @Test
  void aSubclassOfAMapKeepsItsEntriesAndFields() {
    Reply reply = new Reply(200);
    reply.put("id", 5L);

    Reply copy = (Reply) roundTrip(reply);
    assertThat(copy).isEqualTo(reply);
    assertThat(copy.status).isEqualTo(200);
  }

  static Stream<Object> createValues() {
    return Stream.of(
        new JobKey("accrue", "ledger"),
        new TriggerKey("nightly"),
        new TimeOfDay(9, 30),
        new JobDataMap(Map.of("id", 5L, "@long", new JobDataMap())),
        Locale.forLanguageTag("zh-Hant-TW"),
        Locale.ROOT,
        Locale.of("en_US"),
        TimeZone.getTimeZone("Asia/Shanghai"),
        TimeZone.getTimeZone("GMT+8"),
        new SimpleTimeZone(3_600_000, "custom"),
        URI.create("urn:example:a%20b"),
        new File("reports/a.csv"),
        Path.of("reports", "a.csv"),
        UTF_8,
        Currency.getInstance("EUR"),
        BitSet.valueOf(new long[] {5}),
        Optional.of(5L),
        Optional.empty(),
        GregorianCalendar.from(ZonedDateTime.parse("2027-01-01T10:00+01:00[Europe/Paris]")),
        new GregorianCalendar(2027, 0, 1),
        Mailer.class,
        String[].class);
  }

  @ParameterizedTest
  @MethodSource("createValues")
  void aValueTypeReadsBackEqualAloneAndInAField(Object value) {
    assertThat(roundTrip(value)).isEqualTo(value).hasSameClassAs(value);
    assertThat(roundTrip(new Holder(null, value))).isEqualTo(new Holder(null, value));
  }

  @Test
  void typesWithoutEqualsKeepTheirState() throws Exception {
    for (Object value :
        List.of(
            new AtomicLong(5),
            new StringBuilder("text").reverse(),
            Pattern.compile("a+"),
            URI.create("file:/reports/a.csv").toURL())) {
      assertThat(roundTrip(value)).hasSameClassAs(value).hasToString(value.toString());
    }
    assertThat(roundTrip(new Locale[] {Locale.UK})).isEqualTo(new Locale[] {Locale.UK});
  }

  @Test
  void storedFieldsFollowChangesToTheClass() {
    assertThat(decodeTyped(Counter.class, "{\"count\":5}")).isEqualTo(new Counter(5L, 0));
    assertThat(decodeTyped(Tolerant.class, "{\"count\":5,\"old\":1}")).isEqualTo(new Tolerant(5));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> decodeTyped(Counter.class, "{\"old\":1}"))
        .withMessageContaining("has no field old");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> decodeTyped(Counter.class, "{\"count\":\"secret\"}"))
        .withMessageContaining("declares the field count as java.lang.Long")
        .withMessageNotContaining("secret");
  }

  @Test
  void theTypedFormInstantiatesOnlyAllowedClassesAtAnyDepth() {
    String foreign = "{\"@object\":{\"class\":\"org.quartz.impl.JobDetailImpl\",\"fields\":{}}}";
    assertThatIllegalArgumentException()
        .isThrownBy(() -> decodeTyped(Holder.class, "{\"value\":" + foreign + "}"))
        .withMessageContaining("JobDetailImpl is not in a package that is allowed");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> roundTrip(new Holder(null, new org.quartz.impl.JobDetailImpl())))
        .withMessageContaining("JobDetailImpl is not in a package that is allowed");

    JobDataCodec restricted = new JobDataCodec(List.of("java.lang"), loader);
    for (Class<?> type : List.of(InitializationProbe.class, Thread.class)) {
      for (String json :
          List.of(
              toTypedJson(type, "{}"),
              "{\"k\":{\"@object\":[\"java.lang.Class\",\"" + type.getName() + "\"]}}")) {
        assertThatIllegalArgumentException().isThrownBy(() -> restricted.decode(json));
      }
    }
    assertThat(PROBE_INITIALIZED).isFalse();
  }

  @Test
  void aBeanIsStoredByNameAtAnyDepth() {
    Mailer writerBean = new Mailer();
    Mailer readerBean = new Mailer();
    String json =
        createCodec(writerBean)
            .encode(Map.of("direct", writerBean, "nested", new Holder(null, writerBean)));

    assertThat(json).startsWith("{\"direct\":{\"@object\":{\"bean\":\"mailer\"}},");
    assertThat(createCodec(readerBean).decode(json))
        .isEqualTo(Map.of("direct", readerBean, "nested", new Holder(null, readerBean)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> codec.decode(json))
        .withMessageContaining("no bean named 'mailer'");
    Map<String, Object> opaque = codec.decodeLeniently(json);
    assertThat(opaque.values()).hasOnlyElementsOfType(OpaqueValue.class);
    assertThat(codec.encode(opaque)).isEqualTo(json);
  }

  private JobDataCodec createCodec(Mailer bean) {
    return new JobDataCodec(
        PACKAGES,
        loader,
        new BeanResolver() {
          @Override
          public String findBeanName(Object value) {
            return bean.equals(value) ? "mailer" : null;
          }

          @Override
          public Object findBean(String name) {
            return name.equals("mailer") ? bean : null;
          }
        });
  }

  private Object roundTrip(Object value) {
    String json = codec.encode(Map.of("k", value));
    JobDataCodec.check(json);
    return codec.decode(json).get("k");
  }

  private Object decodeTyped(Class<?> type, String fields) {
    return codec.decode(toTypedJson(type, fields)).get("k");
  }

  private static String toTypedJson(Class<?> type, String fields) {
    return "{\"k\":{\"@object\":{\"class\":\"%s\",\"fields\":%s}}}"
        .formatted(type.getName(), fields);
  }
}
