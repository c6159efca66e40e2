package dev.belfry.server.builtin;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.embedded.JavaProcess;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.server.cli.Main;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.SchedulerException;

class CommandJobTest {
  /** Prints the ids of an orphan, a grandchild, a child and itself. */
  private static final String TREE =
      "command: [sh, -c, '(/bin/sleep 600 & echo $!); (/bin/sleep 600 & echo $!; wait) & echo $!; echo $$; wait']";

  @RegisterExtension final BuiltInRuns jobs = new BuiltInRuns();

  @BeforeEach
  void startNode() throws SchedulerException {
    List<Path> programs = Stream.of("/bin/sh", "/bin/echo", "/usr/bin/env").map(Path::of).toList();
    jobs.node(Map.of(BuiltIns.COMMAND, new CommandJob(programs, Map.of("ALLOWED", "yes"))));
  }

  @Test
  void argumentsReachTheProgramAsTheyAre() {
    Run run =
        jobs.run(
            "command: [echo, 'a; echo $(b) ${HOME} *', '${run:occurrence}']", Outcome.SUCCEEDED);
    assertThat(jobs.getLogLines(run)).containsExactly("a; echo $(b) ${HOME} * " + run.occurrence());
  }

  @Test
  void argumentsCanHoldTheBusinessDates() {
    Run run =
        jobs.run(
            "command: [echo, '${run:previous-business-date}', '${run:business-date}']",
            Outcome.SUCCEEDED);
    assertThat(jobs.getLogLines(run))
        .containsExactly(run.businessDate().minusDays(1) + " " + run.businessDate());
  }

  @Test
  void theEnvironmentHoldsOnlyWhatIsAllowed() {
    assertThat(jobs.getLogLines(jobs.run("command: [/usr/bin/env]", Outcome.SUCCEEDED)))
        .containsExactly("ALLOWED=yes");
  }

  @Test
  void bothStreamsAreLoggedInputIsEmptyAndTheStatusDecides() {
    Run run =
        jobs.run("command: [sh, -c, 'read x; echo out; printf err >&2; exit 3']", Outcome.FAILED);
    assertThat(jobs.getLogLines(run)).containsExactly("out", "err");
    assertThat(run.error()).contains("exit status 3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/bin/ls", "ls", "./echo", "/bin/../bin/echo"})
  void otherProgramsAreRefused(String program) {
    assertThat(jobs.run("command: [" + program + "]", Outcome.FAILED).error())
        .contains("does not allow the program");
  }

  @Test
  void aProgramThatThisNodeLacksIsRetried() {
    String job = jobs.start("command: [ls], retry: {attempts: 2, delay: 1ms}", "{}");
    jobs.awaitOutcomes(job, Outcome.FAILED, Outcome.FAILED);
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "Catching an orphan takes setsid")
  void aCancelKillsTheWholeTree() {
    Run run = awaitTree(jobs.start(TREE, "{}"));
    jobs.store().runs().cancel(run.id());
    jobs.awaitOutcomes(run.job().name(), Outcome.CANCELLED);
    awaitEnd(jobs.getLogLines(run));
  }

  @Test
  void aTimeoutKillsTheProgram() {
    awaitEnd(
        jobs.getLogLines(
            jobs.run(
                "command: [sh, -c, 'echo $$; exec /bin/sleep 600'], timeout: 1s",
                Outcome.TIMED_OUT)));
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "Catching an orphan takes setsid")
  void theWholeTreeEndsWhenItsNodeIsKilled(@TempDir Path home) {
    String job = jobs.start(TREE + ", queue: own, recover: false", "{}");
    List<String> pids;
    try (JavaProcess node =
        JavaProcess.of(Main.class)
            .env("BELFRY_HOME", home.toString())
            .env("BELFRY_DB_URL", TestDatabase.shared().url())
            .start(
                "serve",
                "--port=0",
                "--cluster=" + jobs.name(),
                "--queue=own=1",
                "--allow-program=/bin/sh")) {
      node.awaitLine("Belfry is running at");
      pids = jobs.getLogLines(awaitTree(job));
      node.kill();
    }
    awaitEnd(pids);
  }

  @Test
  void whatAProgramLeavesBehindWhenItEndsIsLeftAlone() {
    Run run =
        jobs.run(
            "command: [sh, -c, '/bin/sleep 600 >/dev/null 2>&1 & echo $!']", Outcome.SUCCEEDED);
    String pid = jobs.getLogLines(run).get(0);
    waitUntilAsserted(() -> assertThat(isRunning(pid)).isTrue());
    ProcessHandle.of(Long.parseLong(pid)).orElseThrow().destroyForcibly();
  }

  private Run awaitTree(String job) {
    Run run = jobs.awaitOutcomes(job, Outcome.RUNNING).get(0);
    waitUntilAsserted(
        () -> assertThat(jobs.getLogLines(run)).hasSize(4).allMatch(CommandJobTest::isRunning));
    return run;
  }

  private static void awaitEnd(List<String> pids) {
    waitUntilAsserted(() -> assertThat(pids).noneMatch(CommandJobTest::isRunning));
  }

  /** A process that is dead, and that nobody has reaped yet, has no command. */
  private static boolean isRunning(String pid) {
    return ProcessHandle.of(Long.parseLong(pid)).flatMap(one -> one.info().command()).isPresent();
  }
}
