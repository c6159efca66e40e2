package dev.belfry.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Keeps the manual true: its Java is code that the build compiles, and its links lead somewhere.
 */
class DocsTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Pattern JAVA = Pattern.compile("(?s)```java\\n(.*?)```");
  private static final Pattern LINK =
      Pattern.compile("\\]\\((?!https?:|#)([^)#\\s]+)(?:#([^)]*))?\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  static Stream<Path> pages() throws IOException {
    return files(".md").stream();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void javaBlocksStandInCompiledSources(Path page) throws IOException {
    for (MatchResult block : JAVA.matcher(read(page)).results().toList()) {
      String code = withoutLayout(block.group(1));
      assertThat(Sources.ALL.stream().anyMatch(source -> source.contains(code)))
          .as("A source file should hold this block of %s:%n%s", page, block.group(1))
          .isTrue();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhere(Path page) {
    for (MatchResult link : LINK.matcher(read(page)).results().toList()) {
      Path target = page.resolveSibling(link.group(1));
      assertThat(target).as("a link in %s", page).exists();
      if (link.group(2) != null) {
        assertThat(HEADING.matcher(read(target)).results().map(heading -> anchor(heading.group(1))))
            .as("the headings of %s, linked from %s", target, page)
            .contains(link.group(2));
      }
    }
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    assertThat(read(ROOT.resolve("README.md")))
        .contains(
            pages()
                .filter(page -> page.startsWith(ROOT.resolve("docs")))
                .map(page -> "(docs/" + page.getFileName() + ")")
                .toList());
  }

  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
  }

  private static String withoutLayout(String code) {
    return code.replaceAll("\\s+", "");
  }

  private static List<Path> files(String ending) throws IOException {
    try (Stream<Path> all = Files.walk(ROOT)) {
      return all.filter(file -> file.toString().endsWith(ending))
          .filter(file -> !ROOT.relativize(file).toString().contains("target/"))
          .toList();
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Sources {
    static final List<String> ALL;

    static {
      try {
        ALL = files(".java").stream().map(file -> withoutLayout(read(file))).toList();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
