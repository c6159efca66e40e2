package dev.belfry.server.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.client.document.Durations;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentTest {
  private static String json(String yaml) {
    return Document.parse("f", yaml).json();
  }

  private static String parseJson(String json) {
    return Document.parseJson("f", json).json();
  }

  @Test
  void standardJsonIsYaml() {
    assertThat(json("{\r\n\t\"a\":[1.50,null],\r\n\t\"b\": \"\\/\"\r\n}"))
        .isEqualTo("{\"a\":[1.50,null],\"b\":\"/\"}");
  }

  @Test
  void theFileExtensionSelectsJson(@TempDir Path directory) throws IOException {
    Path file = Files.writeString(directory.resolve("f.JSON"), "\uFEFF// note\n{\"a\": 1e3}");
    assertThat(Document.read(file).json()).isEqualTo("{\"a\":1e3}");
    Files.writeString(file, "{\n\"pin\": hunter2}");
    assertThatThrownBy(() -> Document.read(file))
        .hasMessageContaining("line 2: not valid JSON")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void scalarsThatYamlWouldReinterpretStayAsTyped() {
    assertThat(json("{a: 010, b: 12:30, c: 1_000, d: 2026-10-01, e: +4930, f: 'no', g: !!str 5}"))
        .isEqualTo(
            "{'a':'010','b':'12:30','c':'1_000','d':'2026-10-01','e':'+4930','f':'no','g':'5'}"
                .replace('\'', '"'));
    assertThat(json("[1, -2.50, True, ~, 123456789012345678901234567890]"))
        .isEqualTo("[1,-2.50,true,null,123456789012345678901234567890]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"no", "NO", "on", "yes", "1e3", "0x1F", ".5", ".inf"})
  void aScalarWithTwoReadingsIsRefused(String scalar) {
    assertThatThrownBy(() -> json("a:\n  b: " + scalar))
        .hasMessageStartingWith("f, line 2, a.b: '" + scalar + "' may be text");
  }

  @Test
  void jsonKeepsItsOwnTypesAndMayBeIndentedWithTabs() {
    assertThat(parseJson("{\r\n\t\"a\": 1e3,\r\n\t\"b\": \"\\/\"\r\n}"))
        .isEqualTo("{\"a\":1e3,\"b\":\"/\"}");
  }

  @Test
  void jsonMayHaveCommentsAndTrailingCommas() {
    assertThat(parseJson("// note\n{\"a\": [1,],}")).isEqualTo("{\"a\":[1]}");
  }

  @Test
  void spacesThatOnlyLookRightAreNamed() {
    assertThatThrownBy(() -> json("a:\n  b:\u00a01\n  c: 2"))
        .hasMessageContaining("line 2: a no-break");
    assertThatThrownBy(() -> json("a:\n\u00a0\u00a0b: 1"))
        .hasMessageContaining("line 2: a no-break");
    assertThatThrownBy(() -> json("a:\n\tb: 1"))
        .hasMessageContaining("line 2: YAML is indented with spaces");
  }

  @Test
  void duplicateKeysAreRefusedInAnySpelling() {
    assertThatThrownBy(() -> json("a: 1\nb: 2\na: 3"))
        .hasMessageContainingAll("line 3", "first on line 1");
    assertThatThrownBy(() -> json("{\"a\": 1,\n\"a\": 3}"))
        .hasMessageContainingAll("line 2", "twice");
    assertThatThrownBy(
            () -> Document.parse("f", "max-delay: 1\nmaxDelay: 2").fields(List.of("max-delay")))
        .hasMessageContaining("twice");
  }

  @Test
  void anchorsMergeWithoutOverridingOwnKeys() {
    assertThat(json("a: &a {x: 1, z: 2}\nb: {<<: *a, x: 3}")).endsWith("\"b\":{\"x\":3,\"z\":2}}");
  }

  @Test
  void whatWouldExhaustMemoryOrTheStackIsRefused() {
    StringBuilder bomb = new StringBuilder("a0: &a0 [x, x]\n");
    StringBuilder tower = new StringBuilder("a0: &a0 []\n");
    for (int i = 1; i < 200; i++) {
      bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
      tower.append("a%d: &a%d [*a%d]\n".formatted(i, i, i - 1));
    }
    assertThatThrownBy(() -> json(bomb.toString())).hasMessageContaining("aliases expand");
    assertThatThrownBy(() -> json(tower.toString())).hasMessageContaining("nests more than");
    assertThatThrownBy(() -> json("a: &a [*a]")).hasMessageContaining("a value that contains it");
    assertThatThrownBy(() -> json("[".repeat(100_000))).hasMessageContaining("nests more than");
    assertThatThrownBy(() -> parseJson("{\"a\":".repeat(100_000)))
        .hasMessageContaining("nests more than");
    assertThatThrownBy(() -> json("a: " + "x".repeat(5 << 20))).hasMessageContaining("4 MB");
  }

  @Test
  void nothingAfterTheFirstDocumentIsPassedOver() {
    assertThat(json("---\na: 1\n---\n")).isEqualTo("{\"a\":1}");
    assertThatThrownBy(() -> json("a: 1\n---\nb: 2"))
        .hasMessageContaining("line 3: a second document");
    assertThatThrownBy(() -> parseJson("{\"a\": 1} {}")).hasMessageContaining("more follows");
    assertThatThrownBy(() -> json("a: !!java.io.File x"))
        .hasMessageContaining("tags are not supported");
  }

  @Test
  void filesAreUnicodeOrRefused(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("f.yaml");
    for (String padding : List.of("", " ")) {
      String text = "a: " + padding + "é" + "😀".repeat(2_000);
      for (byte[] bytes : List.of(text.getBytes(UTF_8), text.getBytes(StandardCharsets.UTF_16))) {
        assertThat(Document.read(Files.write(file, bytes)).entries().get("a").text())
            .isEqualTo(text.substring(3).strip());
      }
    }
    Files.writeString(file, "a: café", StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> Document.read(file)).hasMessageContaining("save it as UTF-8");
  }

  @ParameterizedTest
  @CsvSource({
    "90s,PT1M30S",
    "1h30m,PT1H30M",
    "1.5 Hours,PT1H30M",
    "500ms,PT0.5S",
    "2 days,PT48H",
    "pt5m,PT5M",
    "５ｓ,PT5S"
  })
  void durationsAreReadAsPeopleWriteThem(String typed, Duration meant) {
    assertThat(Durations.parse(typed)).isEqualTo(meant);
    assertThat(Durations.parse(Durations.format(meant))).isEqualTo(meant);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"30", "1:30", "1M", "1 month", "0.5ms", "PT0.0005S", "-5s", "5 parsecs", "1,5h"})
  void aDurationThatNeedsAGuessIsRefused(String typed) {
    assertThatThrownBy(() -> Durations.parsePeriod(typed))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-10-01",
        "2026/10/1",
        "2026.10.01",
        "20261001",
        "2026年10月1日",
        "1 Oct 2026",
        "01-OCT-2026",
        "October 1, 2026",
        "Oct. 1st 2026",
        "2026-10-01 00:00:00"
      })
  void datesWithOneMeaningAreRead(String typed) {
    assertThat(Dates.date(typed)).isEqualTo("2026-10-01");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "01/10/2026",
        "1.10.26",
        "2026-02-30",
        "29 Feb 2027",
        "2026-10-01 09:00",
        "46296",
        "2026-10-01 00:00+08:00",
        "Oct 2026",
        "1 2026",
        "2026-10-01T"
      })
  void otherDatesAreRefused(String typed) {
    assertThatThrownBy(() -> Dates.date(typed)).hasMessageStartingWith("'" + typed + "'");
  }

  @Test
  void aTimeIsInItsZoneUnlessItHasAnOffsetAndMustBeUnique() {
    ZoneId york = ZoneId.of("America/New_York");
    assertThat(Dates.instant("2026-07-01 9:30 pm", york)).isEqualTo("2026-07-02T01:30:00Z");
    assertThat(Dates.instant("2026-07-01T09:30+0530", york)).isEqualTo("2026-07-01T04:00:00Z");
    assertThat(Dates.instant("2026-07-01T09:30:00.25 -5:30", york))
        .isEqualTo("2026-07-01T15:00:00.250Z");
    assertThat(Dates.instant("1 Sept 2026, 9:30AM UTC", york)).isEqualTo("2026-09-01T09:30:00Z");
    assertThat(Dates.instant("20260901 21:30 gmt+8", york)).isEqualTo("2026-09-01T13:30:00Z");
    assertThat(Dates.instant("Sep 1, 2026 12:05 am", york)).isEqualTo("2026-09-01T04:05:00Z");
    assertThat(Dates.end("2026-07-01", york)).isEqualTo("2026-07-02T03:59:59.999Z");
    assertThatThrownBy(() -> Dates.instant("2026-03-08 02:30", york))
        .hasMessageContaining("is skipped");
    assertThatThrownBy(() -> Dates.instant("2026-11-01 01:30", york))
        .hasMessageContaining("happens twice");
  }
}
