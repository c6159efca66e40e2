package dev.belfry.server.jobsfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.belfry.server.document.Document;
import dev.belfry.server.document.DocumentException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Damaged files give a result or a placed refusal. Run longer with -Dbelfry.fuzz.cases=N. */
class JobsFileFuzzTest {
  private static final int CASES = Integer.getInteger("belfry.fuzz.cases", 4_000);
  private static final long SEED = Long.getLong("belfry.fuzz.seed", 20_260_101);
  private static final Pattern TOKEN = Pattern.compile("[\\w.@-]+");
  private static final List<String> PIECES =
      List.of(
          "",
          " ",
          "\n",
          "\t",
          "\r",
          ":",
          ": ",
          "- ",
          ",",
          "[",
          "]",
          "{",
          "}",
          "\"",
          "'",
          "#",
          "&a ",
          "*a",
          "<<: ",
          "!",
          "!<%",
          "|",
          ">",
          "? ",
          "---\n",
          "%TAG",
          "\\",
          "\"\\UFFFFFFFF\"",
          "\"\\0\"",
          "\0",
          "\u0001",
          "\ud800",
          "\u2028",
          "\uFEFF",
          "：",
          "/",
          "..",
          "~",
          "null",
          "[]",
          "{}",
          "no",
          "0",
          "-1",
          "010",
          "1e3",
          "9".repeat(18),
          "9".repeat(400),
          "999999999d",
          "999999999999999999ms",
          "P999999999999D",
          "999999999y",
          "0s",
          "0000-01-01",
          "9999-12-31",
          "23:60",
          "${secret:",
          "${node:url}",
          "x".repeat(5_000));

  @Test
  void noInputGivesAnythingButAResultOrARefusal() {
    List<String> seeds =
        List.of(
            Samples.EVERYTHING,
            Document.parse("", Samples.EVERYTHING.replace("recover: no", "recover: false")).json());
    Random random = new Random(SEED);
    AtomicInteger accepted = new AtomicInteger();
    assertTimeoutPreemptively(
        Duration.ofMillis(60_000 + 20L * CASES),
        () -> {
          for (int i = 0; i < CASES; i++) {
            String text = seeds.get(i % 4 == 0 ? 1 : 0);
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
              text = damage(text, random);
            }
            try {
              Samples.parse(text);
              accepted.incrementAndGet();
            } catch (DocumentException refusal) {
              assertThat(refusal.getMessage()).startsWith("jobs.yaml").doesNotContain("Exception");
            } catch (RuntimeException | StackOverflowError e) {
              throw new AssertionError("Seed " + SEED + ", case " + i + ":\n" + text, e);
            }
          }
        });
    assertThat(accepted.get()).isBetween(CASES / 50, CASES / 2);
  }

  private static String damage(String text, Random random) {
    List<java.util.regex.MatchResult> tokens = TOKEN.matcher(text).results().toList();
    java.util.regex.MatchResult token = tokens.get(random.nextInt(tokens.size()));
    String piece =
        random.nextInt(4) == 0
            ? tokens.get(random.nextInt(tokens.size())).group()
            : PIECES.get(random.nextInt(PIECES.size()));
    if (random.nextBoolean()) {
      return text.substring(0, token.start()) + piece + text.substring(token.end());
    }
    int at = random.nextInt(text.length());
    return text.substring(0, at)
        + piece
        + text.substring(Math.min(text.length(), at + random.nextInt(4)));
  }
}
