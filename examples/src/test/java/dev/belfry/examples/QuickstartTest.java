package dev.belfry.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.embedded.JavaProcess;
import dev.belfry.embedded.TestDatabase;
import org.junit.jupiter.api.Test;

class QuickstartTest {
  @Test
  void theReadmesProgramRunsItsJob() {
    try (TestDatabase database = TestDatabase.create();
        JavaProcess program = JavaProcess.start(Quickstart.class, database.url())) {
      assertThat(program.awaitLine("Hello at ")).matches("Hello at .*:[0-5][02468]Z");
    }
  }
}
