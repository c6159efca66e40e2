package dev.belfry.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.internal.json.Json;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** One call of the command line in this JVM. */
record CliResult(int status, String out, String err) {
  static CliResult run(Map<String, String> environment, String input, String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(
            args,
            environment,
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintWriter(out),
            new PrintWriter(err));
    return new CliResult(status, out.toString(), err.toString());
  }

  /** The output of a call that must have succeeded. */
  String assertSuccess() {
    assertThat(status).as(err).isZero();
    return out;
  }

  JsonNode parseJson() {
    return Json.read(assertSuccess(), JsonNode.class);
  }

  /** The error output of a call that must have failed cleanly. */
  String assertFailure() {
    assertThat(status).as(out).isNotZero();
    assertThat(out).isEmpty();
    assertThat(err).startsWith("belfry: ").doesNotContain("\tat ", "Exception");
    return err;
  }
}
