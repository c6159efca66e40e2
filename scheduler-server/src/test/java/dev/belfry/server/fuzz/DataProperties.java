package dev.belfry.server.fuzz;

import static dev.belfry.server.fuzz.FuzzTarget.tryParse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.internal.json.JobDataCodec;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.DocumentException;
import dev.belfry.server.document.YamlText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Job data and documents that are accepted can be written, and read back the same. */
final class DataProperties {
  /** A user's class, which the kept inputs name. */
  public record Payment(String payee, BigDecimal amount, List<LocalDate> dates) {}

  private static final JobDataCodec CODEC =
      new JobDataCodec(List.of(Payment.class.getPackageName()), Payment.class.getClassLoader());

  private DataProperties() {}

  static boolean checkJobData(String json) {
    List<Map<String, Object>> accepted =
        Stream.of(tryParse(() -> CODEC.decode(json)), tryParse(() -> CODEC.decodeLeniently(json)))
            .flatMap(Optional::stream)
            .toList();
    for (Map<String, Object> data : accepted) {
      JobDataCodec.check(json);
      String encoded = CODEC.encode(data);
      assertThat(new String(encoded.getBytes(UTF_8), UTF_8)).isEqualTo(encoded);
      assertThat(encoded).doesNotContain("\0");
      assertThat(CODEC.encode(CODEC.decodeLeniently(encoded))).isEqualTo(encoded);
    }
    return !accepted.isEmpty();
  }

  static boolean checkDocument(String text) {
    List<String> accepted =
        Stream.of(
                tryParse(DocumentException.class, () -> Document.parse("input", text).json()),
                tryParse(DocumentException.class, () -> Document.parseJson("input", text).json()))
            .flatMap(Optional::stream)
            .toList();
    for (String json : accepted) {
      assertThat(Document.parseJson("JSON", json).json()).isEqualTo(json);
      String yaml = YamlText.of(Document.parseJson("JSON", json).tree());
      assertThat(Document.parse("YAML", yaml).json()).isEqualTo(json);
    }
    return !accepted.isEmpty();
  }
}
