package dev.belfry.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.document.Durations;
import dev.belfry.internal.json.Json;
import dev.belfry.server.cli.cluster.MigrateCommand;
import dev.belfry.server.cli.cluster.ServeCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;

/** Checks what Kubernetes's own validation cannot know: that the manifest fits the command line. */
class KubernetesManifestTest {
  private static JsonNode readPodSpec(String kind) throws IOException {
    String manifest = Files.readString(Path.of("../deploy/kubernetes/belfry.yaml"));
    return StreamSupport.stream(
            new Load(LoadSettings.builder().build()).loadAllFromString(manifest).spliterator(),
            false)
        .map(resource -> Json.read(Json.write(resource), JsonNode.class))
        .filter(resource -> resource.path("kind").asString().equals(kind))
        .findFirst()
        .orElseThrow()
        .at("/spec/template/spec");
  }

  private static CommandLine.ParseResult parseArguments(JsonNode pod) {
    return new CommandLine(CommandLine.Model.CommandSpec.create())
        .addSubcommand("serve", ServeCommand.class)
        .addSubcommand("migrate", MigrateCommand.class)
        .parseArgs(
            pod.at("/containers/0/args")
                .valueStream()
                .map(JsonNode::asString)
                .toArray(String[]::new))
        .subcommand();
  }

  @Test
  void theGracePeriodExceedsTheDrainTime() throws IOException {
    JsonNode pod = readPodSpec("Deployment");
    Duration drain = Durations.parse(parseArguments(pod).matchedOptionValue("--drain", ""));

    assertThat(Duration.ofSeconds(pod.path("terminationGracePeriodSeconds").asLong()))
        .isGreaterThan(
            drain.plusSeconds(pod.at("/containers/0/lifecycle/preStop/sleep/seconds").asLong()));
  }

  @ParameterizedTest
  @CsvSource({"Deployment,serve", "Job,migrate"})
  void eachPodRunsAValidCommandAsTheImagesUser(String kind, String command) throws IOException {
    JsonNode pod = readPodSpec(kind);

    assertThat(parseArguments(pod).commandSpec().name()).isEqualTo(command);
    assertThat(Files.readString(Path.of("Dockerfile")))
        .contains("USER " + pod.at("/securityContext/runAsUser").asInt() + ":");
  }
}
