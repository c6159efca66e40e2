package dev.belfry.internal.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.belfry.Timer;
import dev.belfry.TimerType;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PayloadCodecTest {
  record PayoutV1(long id, BigDecimal amount, String memo) {}

  record PayoutV2(
      long id, BigDecimal amount, int priority, String currency, Optional<String> note) {}

  record Times(Instant instant, LocalDate date, OffsetDateTime offset, ZonedDateTime zoned) {}

  record Nested(List<PayoutV1> payouts, Map<String, String> labels) {}

  record Empty() {}

  static final class PrivateFields {
    private long id;
    private String memo = "none";
  }

  static final class NoCreator {
    final long id;

    NoCreator(long first, long second) {
      id = first + second;
    }
  }

  private static final PayoutV1 PAYOUT =
      new PayoutV1(Long.MAX_VALUE, new BigDecimal("10.10"), "a\0\"@b");

  static Stream<Object> payloads() {
    return Stream.of(
        PAYOUT,
        17L,
        "text",
        new BigDecimal("1.50"),
        UUID.fromString("00000000-0000-0000-0000-000000000001"),
        new Empty(),
        new Times(
            Instant.parse("2030-01-01T00:00:00.123456789Z"),
            LocalDate.of(2030, 1, 31),
            OffsetDateTime.parse("2030-01-31T09:00:00+08:00"),
            ZonedDateTime.parse("2030-01-31T09:00:00+08:00[Asia/Singapore]")),
        new Nested(List.of(PAYOUT), Map.of("@long", "x")),
        new Nested(List.of(), Map.of("@object", "x", "@@long", "y", "@value", "z")),
        new TreeMap<>(Map.of("@value", "x")));
  }

  @ParameterizedTest
  @MethodSource("payloads")
  void aPayloadIsValidJobDataAndReadsBackEqual(Object payload) {
    String data = PayloadCodec.toJobData(payload);

    assertThat(PayloadCodec.fromJobData(data, payload.getClass())).isEqualTo(payload);
    assertThat(data).doesNotContain("belfry", "java.");
    assertThat(new JobDataCodec(List.of(), getClass().getClassLoader()).decode(data)).isNotNull();
  }

  @Test
  void twoReleasesOfAClassReadEachOthersPayloads() {
    PayoutV2 upgraded = PayloadCodec.fromJobData(PayloadCodec.toJobData(PAYOUT), PayoutV2.class);

    assertThat(upgraded)
        .isEqualTo(new PayoutV2(PAYOUT.id(), PAYOUT.amount(), 0, null, Optional.empty()));
    assertThat(PayloadCodec.fromJobData(PayloadCodec.toJobData(upgraded), PayoutV1.class))
        .isEqualTo(new PayoutV1(PAYOUT.id(), PAYOUT.amount(), null));
  }

  @Test
  void privateFieldsAndNullsAreStored() {
    PrivateFields payload = new PrivateFields();
    payload.id = 17;
    payload.memo = null;

    PrivateFields read =
        PayloadCodec.fromJobData(PayloadCodec.toJobData(payload), PrivateFields.class);
    assertThat(read.id).isEqualTo(17);
    assertThat(read.memo).isNull();
  }

  @Test
  void aPlainTimersDataIsAPayload() {
    String data =
        new JobDataCodec(List.of(), getClass().getClassLoader())
            .encode(Map.of("id", 17L, "amount", PAYOUT.amount()));

    assertThat(PayloadCodec.fromJobData(data, PayoutV1.class))
        .isEqualTo(new PayoutV1(17, PAYOUT.amount(), null));
  }

  @Test
  void anErrorNamesTheFieldButNotItsValue() {
    for (String data : List.of("{\"id\":\"secret\"}", "{\"id\":1.5}")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> PayloadCodec.fromJobData(data, PayoutV1.class))
          .withMessageContainingAll("PayoutV1", "'id'")
          .withMessageNotContaining("secret")
          .withNoCause();
    }
  }

  @Test
  void aTimerTypeRefusesWhatItCouldNotRun() {
    TimerType<String> type = TimerType.atLeastOnce("text", String.class);
    Timer timer = type.newTimer("k", "text", Instant.EPOCH);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> timer.with("name", 1))
        .withMessageContaining("payload");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> type.newTimer("k", "x".repeat(1 << 20), Instant.EPOCH))
        .withMessageContaining("1 MiB");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> type.withOptions(JobOptions.NONE.withAfter(Key.of("other"))))
        .withMessageContaining("'after'");
    assertThatIllegalArgumentException()
        .isThrownBy(() ->
            TimerType.atMostOnce("sum", NoCreator.class)
                .newTimer("k", new NoCreator(1, 2), Instant.EPOCH))
        .withMessageContaining("NoCreator");
    assertThat(type.withUniqueKeys().withOptions(JobOptions.NONE).spec().options().uniqueKeys())
        .isTrue();
  }
}
