package dev.belfry.server;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.lang.reflect.Executable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The Java names that 0.1.0's user docs show still exist, with the same types. */
class DocumentedApiTest {
  @Test
  void everyMemberThatVersion010DocumentsExists() throws Exception {
    List<String> expected;
    try (InputStream input = getClass().getResourceAsStream("api-0.1.0.txt")) {
      expected = new String(input.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
    }

    assertThat(expected).hasSizeGreaterThan(100);
    assertThat(expected.stream().filter(line -> !exists(line))).isEmpty();
  }

  /**
   * A line is {@code CLASS#FIELD}, {@code CLASS#new(TYPES)} or {@code CLASS#METHOD(TYPES):TYPE}.
   */
  private static boolean exists(String line) {
    String[] parts = line.split("#", -1);
    try {
      return listMembers(Class.forName(parts[0])).anyMatch(parts[1]::equals);
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  private static Stream<String> listMembers(Class<?> type) {
    return Stream.of(
            Stream.of(type.getFields()).map(field -> field.getName()),
            Stream.of(type.getConstructors()).map(each -> "new" + formatParameters(each)),
            Stream.of(type.getMethods())
                .map(each ->
                    each.getName()
                        + formatParameters(each)
                        + ":"
                        + each.getReturnType().getSimpleName()))
        .flatMap(members -> members);
  }

  private static String formatParameters(Executable executable) {
    return Stream.of(executable.getParameterTypes())
        .map(Class::getSimpleName)
        .collect(joining(",", "(", ")"));
  }
}
