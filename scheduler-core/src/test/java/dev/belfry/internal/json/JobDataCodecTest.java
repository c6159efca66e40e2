package dev.belfry.internal.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.belfry.internal.json.JobDataGenerator.Side;
import dev.belfry.json.OpaqueValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobDataCodecTest {
  private static final AtomicBoolean PROBE_INITIALIZED = new AtomicBoolean();

  private final JobDataCodec codec =
      new JobDataCodec(List.of("dev.belfry.*"), getClass().getClassLoader());
  private final JobDataCodec strict = new JobDataCodec(List.of(), getClass().getClassLoader());

  static class Party {
    String name;
  }

  static final class Account extends Party {
    Map<LocalDate, BigDecimal> balances;
    Set<Side> sides;
    Timestamp opened;
    double[] rates;
    Account parent;
    transient Thread worker;
  }

  record Box(Object content) {}

  record Typed(@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) Object content) {}

  record Reflective(Class<?> type, Map<Class<?>, String> names) {}

  record Doubling(int amount) {
    Doubling {
      amount *= 2;
    }
  }

  static final class Failure extends Exception {
    private static final long serialVersionUID = 1;
  }

  static final class InitializationProbe {
    static {
      PROBE_INITIALIZED.set(true);
    }
  }

  @Test
  void untaggedJsonMapsToDefaultJavaTypes() {
    Map<String, Object> data =
        codec.decode(
            """
            {"int": 1, "long": 3000000000, "big": 10000000000000000000, "double": 1.0,
             "list": [true, null], "map": {"@type": "Person", "@@long": "x"}}
            """);

    assertThat(data)
        .containsEntry("int", 1)
        .containsEntry("long", 3_000_000_000L)
        .containsEntry("big", BigInteger.TEN.pow(19))
        .containsEntry("double", 1.0)
        .containsEntry("map", Map.of("@type", "Person", "@long", "x"));
    assertThat(data.get("list")).isExactlyInstanceOf(ArrayList.class);
    assertThat(data.get("map")).isExactlyInstanceOf(LinkedHashMap.class);
  }

  @Test
  void theStoredFormIsSortedAndStable() {
    assertThat(codec.encode(Map.of())).isEqualTo("{}");
    assertThat(codec.encode(Map.of("b", 5L, "a", "x", "c", Set.of(3, 1, 2))))
        .isEqualTo("{\"a\":\"x\",\"b\":{\"@long\":\"5\"},\"c\":{\"@setOf\":[1,2,3]}}");
    Set<Integer> largeCapacitySet = new HashSet<>(1024);
    largeCapacitySet.addAll(List.of(1, 16, 33));
    assertThat(codec.encode(Map.of("s", largeCapacitySet)))
        .isEqualTo(codec.encode(Map.of("s", new HashSet<>(List.of(33, 16, 1)))));
  }

  @Test
  void aClassIsBoundByItsFields() {
    Account account = new Account();
    account.name = "Savings";
    account.balances = Map.of(LocalDate.of(2026, 1, 31), new BigDecimal("1.10"));
    account.sides = Set.of(Side.BUY, Side.SELL);
    account.opened = Timestamp.valueOf("2026-01-01 00:00:00.123456789");
    account.rates = new double[] {Double.NaN, -0.0};
    account.parent = new Account();
    account.worker = Thread.currentThread();

    assertThat(codec.decode(codec.encode(Map.of("a", account))).get("a"))
        .isExactlyInstanceOf(Account.class)
        .usingRecursiveComparison()
        .ignoringFields("worker")
        .withComparatorForType(Double::compare, Double.class)
        .isEqualTo(account);
  }

  @Test
  void whatWouldNotReadBackTheSameIsRefused() {
    assertRejected(new Doubling(1), "its constructor changes amount");
    assertRejected(new Failure(), "extends java.lang.Exception");
    assertRejected(new TreeSet<String>(Comparator.reverseOrder()), "comparator");
    assertRejected(new Random(1), "java.util.Random");
    assertRejected(new Box(new Random(1)), "java.util.Random");
    assertRejected(new Thread[0], "java.lang.Thread");
    assertRejected(BigInteger.TEN.pow(10_000), "longer than 10000");
  }

  @Test
  void aClassOutsideTheAllowedPackagesIsRefusedBothWays() {
    String json = codec.encode(Map.of("k", new Box(1)));
    JobDataCodec prefixCodec = new JobDataCodec(List.of("dev.belf"), getClass().getClassLoader());

    assertThatIllegalArgumentException()
        .isThrownBy(() -> prefixCodec.encode(Map.of("k", new Box(1))))
        .withMessageContainingAll("\"k\"", Box.class.getName(), "allowed");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> strict.decode(json))
        .withMessageContainingAll("\"k\"", Box.class.getName(), "allowed");
    assertThat(strict.decode(strict.encode(Map.of("k", Side.BUY)))).containsEntry("k", Side.BUY);
  }

  @Test
  void storedTextCannotChooseAClassToInitialise() {
    String probeName = "\"" + InitializationProbe.class.getName() + "\"";
    for (String value :
        List.of(
            "{\"@enum\":[" + probeName + ",\"A\"]}",
            "{\"@enumSet\":[" + probeName + ",[]]}",
            toObjectJson(Reflective.class, "{\"type\":" + probeName + "}"),
            toObjectJson(Reflective.class, "{\"names\":{" + probeName + ":\"\"}}"))) {
      assertThatIllegalArgumentException().isThrownBy(() -> codec.decode("{\"k\":" + value + "}"));
    }
    String typed = toObjectJson(Typed.class, "{\"content\":{\"@class\":" + probeName + "}}");

    assertThat(((Typed) codec.decode("{\"k\":" + typed + "}").get("k")).content())
        .isInstanceOf(Map.class);
    assertThat(PROBE_INITIALIZED).isFalse();
  }

  @Test
  void anEditKeepsAValueWhoseClassIsMissing() {
    String missing = "[1, {\"@object\": [\"com.example.Gone\", {\"rate\": 1.10}]}]";
    Map<String, Object> data = codec.decodeLeniently("{\"a\": " + missing + ", \"b\": 1}");
    assertThat(data.get("a")).isInstanceOf(OpaqueValue.class);
    data.put("b", 2);

    assertThat(codec.encode(data)).isEqualTo("{\"a\":" + missing + ",\"b\":2}");
  }

  @Test
  void cyclesAndOversizedValuesAreRefused() {
    Map<String, Object> loop = new HashMap<>();
    loop.put("self", loop);
    Account account = new Account();
    account.parent = account;
    Object doubling = "x";
    for (int i = 0; i < 60; i++) {
      doubling = List.of(doubling, doubling);
    }

    assertRejected(loop, "contains itself");
    assertRejected(account, "contains itself");
    assertRejected(doubling, "1 MiB");
    assertRejected(new Box(doubling), "1 MiB");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> codec.encode(Map.of("k", "利".repeat(400_000))))
        .withMessageContaining("1 MiB");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> codec.encode(Collections.singletonMap(null, 1)))
        .withMessageContaining("key");
  }

  @Test
  void theLimitsAreTheSameForReadingAndWriting() {
    String largest = "{\"k\":\"" + "x".repeat((1 << 20) - 8) + "\"}";
    String deepest = "{\"k\":" + "[".repeat(63) + "]".repeat(63) + "}";
    assertThat(codec.encode(codec.decode(largest))).isEqualTo(largest);
    assertThat(codec.encode(codec.decode(deepest))).isEqualTo(deepest);

    assertRejected(List.of(codec.decode(deepest).get("k")), "64 deep");
    assertThatIllegalArgumentException().isThrownBy(() -> JobDataCodec.check(largest + " "));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> JobDataCodec.check("{\"k\":" + "[".repeat(64) + "]".repeat(64) + "}"))
        .withMessageContaining("64 deep");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          []                                  | must be a JSON object
          {} {}                               | follows the end
          {"k": secret}                       | not valid JSON
          {"k": 1, "k": 2}                    | twice
          {"k": 1e999}                        | too large
          {"k": {"@long": "secret"}}          | not a java.lang.Long
          {"k": {"@long": "1", "x": 2}}       | write @@long
          {"k": {"x": 2, "@long": "1"}}       | write @@long
          {"k": {"@treeSet": [1, "secret"]}}  | wrong type
          {"k": {"@hashMap": [[1]]}}          | pairs
          {"k": {"@enum": ["a.B"]}}           | class name, value
          {"k": {"@array": ["int", [1.5]]}}   | wrong type
          """)
  void checkNamesTheCauseButNotTheValue(String json, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> JobDataCodec.check(json))
        .withMessageContaining(reason)
        .withMessageNotContaining("secret");
  }

  private void assertRejected(Object value, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> codec.encode(Map.of("k", value)))
        .withMessageContainingAll("\"k\"", reason);
  }

  private static String toObjectJson(Class<?> type, String fields) {
    return "{\"@object\":[\"" + type.getName() + "\"," + fields + "]}";
  }
}
