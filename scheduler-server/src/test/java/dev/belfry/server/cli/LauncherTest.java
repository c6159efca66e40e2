package dev.belfry.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script, with stubs for Java and Maven that print their arguments. */
class LauncherTest {
  @TempDir Path directory;

  private Path root;
  private String aotMode = "off";

  @BeforeEach
  void installStubs() throws IOException {
    root = directory.toRealPath().resolve("a directory");
    writeScript(
        "tools/bin/java",
        """
        printf '[%s]' "$@"
        for option; do
          case $option in
            -XX:AOTCacheOutput=*)
              echo trained >>"$JAVA_HOME/trainings"
              test ! -e "$JAVA_HOME/broken" && echo cache >"${option#*=}" || exit 1
          esac
        done
        """);
    writeScript(
        "tools/bin/mvn",
        "echo \"mvn $*\"; test ! -e broken && touch scheduler-server/target/belfry.jar");
  }

  private Path writeFile(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.writeString(root.resolve(name), text);
  }

  private Path writeScript(String name, String body) throws IOException {
    return Files.setPosixFilePermissions(
        writeFile(name, "#!/bin/sh\n" + body), PosixFilePermissions.fromString("rwx------"));
  }

  private Path install(String name) throws IOException {
    Path launcher = writeScript(name, Files.readString(Path.of("../belfry")));
    Path link = root.resolve("link");
    return Files.createSymbolicLink(link, root.relativize(launcher));
  }

  private CliResult run(Path launcher, String... args) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of(launcher.toString()), Stream.of(args)).toList());
    builder.environment().put("JAVA_HOME", root.resolve("tools").toString());
    builder.environment().put("PATH", root.resolve("tools/bin") + ":" + System.getenv("PATH"));
    builder.environment().put("BELFRY_AOT", aotMode);
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new CliResult(process.onExit().join().exitValue(), out, err);
  }

  @Test
  void buildsOnlyWhenTheJarIsMissingOrOldAndKeepsTheBuildOffStandardOutput() throws IOException {
    Path link = install("tree/belfry");
    writeFile("tree/scheduler-server/pom.xml", "");
    Path source = writeFile("tree/scheduler-core/src/main/A.java", "");
    Path jar = root.resolve("tree/scheduler-server/target/belfry.jar");

    CliResult first = run(link, "next", "* * * * *");
    assertThat(first.err()).contains("-Dquick -DskipTests");
    assertThat(first.assertSuccess())
        .doesNotContain("mvn")
        .endsWith("[" + jar + "][next][* * * * *]");
    assertThat(run(link, "next").err()).isEmpty();

    Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(60)));
    writeFile("tree/broken", "");
    assertThat(run(link, "next").assertFailure()).contains("the build failed");
  }

  @Test
  void aReleaseRunsItsOwnJarWithTheFullCompilerForAServer() throws IOException {
    Path link = install("release/bin/belfry");
    assertThat(run(link, "serve").assertFailure()).contains("belfry.jar is missing");
    writeFile("release/lib/belfry.jar", "");
    assertThat(run(link, "serve").assertSuccess())
        .endsWith("lib/belfry.jar][serve]")
        .doesNotContain("TieredStopAtLevel");
    assertThat(run(link, "jobs").assertSuccess()).contains("TieredStopAtLevel");
  }

  @Test
  void theFirstShortCommandCreatesAnAotCacheAndANewJarReplacesIt() throws IOException {
    Path link = install("release/bin/belfry");
    Path jar = writeFile("release/lib/belfry.jar", "");
    Files.setLastModifiedTime(jar, FileTime.from(Instant.now().minusSeconds(60)));
    aotMode = "background";
    assertThat(run(link, "jobs").assertSuccess()).doesNotContain("AOTCache", "StartupTraining");
    await()
        .untilAsserted(
            () -> assertThat(listCacheFiles(jar)).singleElement().asString().endsWith(".aot"));
    assertThat(run(link, "jobs").assertSuccess()).contains("-XX:AOTCache=");
    assertThat(run(link, "serve").assertSuccess()).doesNotContain("AOTCache");

    List<Path> oldCache = listCacheFiles(jar);
    Files.writeString(jar, "upgraded");
    aotMode = "wait";
    assertThat(run(link, "jobs").assertSuccess()).doesNotContain("AOTCache");
    assertThat(listCacheFiles(jar)).hasSize(1).doesNotContainAnyElementsOf(oldCache);
    assertThat(Files.readAllLines(root.resolve("tools/trainings"))).hasSize(2);
  }

  @Test
  void theTrainingRunsSamplesMatchTheWireFormat() throws IOException {
    assertThat(StartupTraining.train()).isEmpty();
  }

  @Test
  void aFailedTrainingRunIsNotRepeated() throws IOException {
    Path link = install("release/bin/belfry");
    writeFile("release/lib/belfry.jar", "");
    writeFile("tools/broken", "");
    aotMode = "wait";
    run(link, "jobs").assertSuccess();
    assertThat(run(link, "jobs").assertSuccess()).doesNotContain("AOTCache");
    assertThat(Files.readAllLines(root.resolve("tools/trainings"))).hasSize(1);
  }

  private static List<Path> listCacheFiles(Path jar) throws IOException {
    try (Stream<Path> files = Files.list(jar.getParent())) {
      return files.filter(file -> !file.equals(jar)).toList();
    }
  }
}
