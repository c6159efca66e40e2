package dev.belfry.server.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs each kept input of each target. It must be accepted unless its name starts with "refused".
 */
class KeptInputsTest {
  @TestFactory
  List<DynamicTest> keptInputsSatisfyTheProperties() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (FuzzTarget target : FuzzTarget.values()) {
      try (Stream<Path> files =
          Files.list(Path.of("src/test/resources/fuzz", target.getDirectoryName()))) {
        files
            .sorted()
            .forEach(file ->
                tests.add(
                    dynamicTest(
                        file.toString(),
                        () ->
                            assertThat(target.check(Files.readAllBytes(file)))
                                .as("%s is accepted", file)
                                .isEqualTo(!file.getFileName().toString().startsWith("refused")))));
      }
    }
    return tests;
  }
}
