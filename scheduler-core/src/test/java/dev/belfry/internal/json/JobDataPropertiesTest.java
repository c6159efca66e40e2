package dev.belfry.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JobDataPropertiesTest {
  private final JobDataCodec codec =
      new JobDataCodec(List.of("dev.belfry.internal.json"), getClass().getClassLoader());
  private final JobDataCodec codecWithoutClasses =
      new JobDataCodec(List.of(), ClassLoader.getPlatformClassLoader());

  @Test
  void everyValueRoundTripsWithItsExactType() {
    for (int seed = 0; seed < 3000; seed++) {
      Map<String, Object> data = new JobDataGenerator(seed).nextData(3);
      String json = codec.encode(data);
      String stored = new String(json.getBytes(UTF_8), UTF_8);

      assertThat(stored).as("seed %d", seed).isEqualTo(json).doesNotContain("\0");
      JobDataCodec.check(stored);
      Map<String, Object> decoded = codec.decode(stored);
      assertThat(describe(new TreeMap<>(decoded))).isEqualTo(describe(new TreeMap<>(data)));
      assertThat(codec.encode(new HashMap<>(decoded))).isEqualTo(json);
    }
  }

  @Test
  void aProcessWithoutTheClassesWritesTheSameTextBack() {
    for (int seed = 0; seed < 1000; seed++) {
      String json = codec.encode(new JobDataGenerator(seed).nextData(3));
      assertThat(codecWithoutClasses.encode(codecWithoutClasses.decodeLeniently(json)))
          .isEqualTo(json);
    }
  }

  @Test
  void corruptedTextIsRejectedOrDecodesToEncodableData() {
    Random random = new Random(1);
    List<String> fragments =
        List.of("", "", "{", "}", "[", "]", ",", ":", "\"", "null", "1", "-", "@", "[]", "\\");
    int read = 0;
    for (int seed = 0; seed < 20_000; seed++) {
      StringBuilder text =
          new StringBuilder(codec.encode(new JobDataGenerator(seed / 20).nextData(2)));
      int at = random.nextInt(text.length());
      int from = random.nextInt(text.length());
      String fragment =
          random.nextBoolean()
              ? fragments.get(random.nextInt(fragments.size()))
              : text.substring(from, Math.min(text.length(), from + random.nextInt(20)));
      String corrupted = text.replace(at, at + random.nextInt(6), fragment).toString();
      Map<String, Object> data;
      try {
        data = seed % 2 == 0 ? codec.decode(corrupted) : codec.decodeLeniently(corrupted);
      } catch (IllegalArgumentException e) {
        assertThat(e).as(corrupted).hasMessageStartingWith("Cannot read job data");
        continue;
      }
      read++;
      JobDataCodec.check(corrupted);
      String json = codec.encode(data);
      assertThat(codec.encode(codec.decodeLeniently(json))).as(corrupted).isEqualTo(json);
    }
    assertThat(read).isBetween(500, 19_000);
  }

  /** Describes every class and value, as an oracle that is independent of the codec. */
  private static String describe(Object value) {
    if (value == null) {
      return "null";
    }
    String type = value.getClass().getName().replaceAll("(List|Set|Map)(12|1|N)$", "$1");
    List<String> parts = new ArrayList<>();
    if (value instanceof JobDataGenerator.Envelope(Object content)) {
      parts.add(describe(content));
    } else if (value instanceof Map<?, ?> map) {
      map.forEach((key, member) -> parts.add(describe(key) + "=" + describe(member)));
    } else if (value instanceof Collection<?> collection) {
      collection.forEach(member -> parts.add(describe(member)));
    } else if (value.getClass().isArray()) {
      IntStream.range(0, Array.getLength(value))
          .forEach(i -> parts.add(describe(Array.get(value, i))));
    } else {
      parts.add(value instanceof java.util.Date date ? date + " " + date.getTime() : "" + value);
    }
    if ((value instanceof Map || value instanceof Set) && !type.contains("Linked")) {
      parts.sort(null);
    }
    return type + parts;
  }
}
