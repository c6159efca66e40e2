package dev.belfry.jdbc.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.AddInvocation;
import dev.belfry.Belfry;
import dev.belfry.ExecutionInvocation;
import dev.belfry.JobInterceptor;
import dev.belfry.RunContext;
import dev.belfry.Timer;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.LogLine;
import dev.belfry.model.Outcome;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.quartz.JobExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Interceptors around adding and executing, and the metadata that passes between them. */
public abstract class InterceptorContract extends Contract {
  private final List<String> events = new CopyOnWriteArrayList<>();

  private static JobInterceptor interceptAdds(Consumer<AddInvocation> body) {
    return new JobInterceptor() {
      @Override
      public void interceptAdd(AddInvocation add) {
        body.accept(add);
      }
    };
  }

  private static JobInterceptor interceptExecutions(Consumer<ExecutionInvocation> body) {
    return new JobInterceptor() {
      @Override
      public void interceptExecution(ExecutionInvocation execution) {
        body.accept(execution);
      }
    };
  }

  @Test
  void metadataFromEachKindOfAddReachesEveryAttemptOnAnotherNode() throws Exception {
    Belfry client = scheduler();
    client.addInterceptor(
        interceptAdds(add -> {
          add.metadata().put("trace", add.jobs().stream().map(Key::name).collect(joining()));
          add.proceed();
        }));
    List<String> jobs = List.of("trigger", "reschedule", "timer", "triggerJob", "runNow");
    for (String name : jobs) {
      scripts.put(name, Scripted.FAILING);
      client.addJob(job(name, JobOptions.NONE.withRetry(Retry.of(2, Duration.ofMillis(1)))), false);
    }
    client.scheduleJob(trigger("t", "trigger").build());
    scheduler().scheduleJob(tomorrow("r", "reschedule").build());
    client.rescheduleJob(triggerKey("r"), trigger("r", "ignored").build());
    client.addTimer(Timer.forJob("k", jobKey("timer"), now()));
    client.triggerJob(jobKey("triggerJob"));
    client.runs().runNow(Key.of("runNow"), "{}");
    Belfry node = scheduler();
    node.addInterceptor(
        interceptExecutions(execution -> {
          execution.log(execution.metadata().toString());
          execution.proceed();
        }));

    node.start();

    for (String name : jobs) {
      for (Run run : cluster.awaitOutcomes(name, Outcome.FAILED, Outcome.FAILED)) {
        assertThat(node.runs().log(run.id(), 0))
            .extracting(LogLine::text)
            .containsExactly(Map.of("trace", name).toString());
      }
    }
  }

  @Test
  void interceptorsNestInOrderAndSeeTheOutcomeAndTheMdc() throws Exception {
    Belfry node = node();
    for (String name : List.of("outer", "inner")) {
      node.addInterceptor(
          interceptExecutions(execution -> {
            events.add(name + " " + MDC.get("job") + " " + MDC.get("run"));
            Outcome outcome = execution.proceed().orElseThrow();
            events.add(name + " " + outcome + " " + execution.failure().orElseThrow().getClass());
          }));
    }
    scripts.put("j", Scripted.FAILING);

    node.scheduleJob(job("j"), trigger("t", "j").build());

    long runId = cluster.awaitOutcomes("j", Outcome.FAILED).getFirst().id();
    assertThat(events)
        .containsExactly(
            "outer j " + runId,
            "inner j " + runId,
            "inner FAILED class java.lang.IllegalStateException",
            "outer FAILED class java.lang.IllegalStateException");
  }

  @Test
  void aFaultyExecutionInterceptorNeitherHidesNorRepeatsARun() throws Exception {
    Belfry node = node();
    node.addInterceptor(
        interceptExecutions(execution -> {
          switch (execution.attempt().job().key().name()) {
            case "throws" -> throw new IllegalStateException("No tenant");
            case "twice" -> {
              execution.proceed();
              execution.proceed();
            }
            default -> {}
          }
        }));
    node.addRunObserver(
        (attempt, outcome, _, _) -> events.add(attempt.job().key() + " " + outcome));

    for (String name : List.of("throws", "twice", "returns")) {
      node.scheduleJob(job(name), trigger(name, name).build());
    }

    assertThat(cluster.awaitOutcomes("throws", Outcome.FAILED).getFirst().error())
        .contains("No tenant");
    assertThat(cluster.awaitOutcomes("returns", Outcome.FAILED).getFirst().error())
        .contains("returned without calling proceed()");
    awaitSuccesses("twice", 1);
    assertThat(getStarts("twice")).hasSize(1);
    assertThat(getStarts("throws")).isEmpty();
    assertThat(events)
        .containsExactlyInAnyOrder("throws FAILED", "returns FAILED", "twice SUCCEEDED");
  }

  @Test
  void anAddReturnsNormallyExactlyIfItWasStored() throws Exception {
    Belfry client = scheduler();
    client.addInterceptor(
        interceptAdds(add -> {
          switch (add.triggers().getFirst().key().name()) {
            case "skipped" -> {}
            case "large" -> {
              add.metadata().put("trace", "x".repeat(4_000));
              add.proceed();
            }
            default -> {
              try {
                add.proceed();
              } catch (BelfryException _) {
                return;
              }
              throw new IllegalStateException("After the commit");
            }
          }
        }));

    client.addTimer(Timer.of("stored", "h", now()));

    assertThatThrownBy(() -> client.addTimer(Timer.of("stored", "h", now())))
        .isInstanceOf(BelfryException.class);
    assertThatThrownBy(() -> client.addTimer(Timer.of("skipped", "h", now())))
        .hasMessageContaining("returned without calling proceed()");
    assertThatThrownBy(() -> client.addTimer(Timer.of("large", "h", now())))
        .hasMessageContaining("metadata");
    assertThat(client.getTriggersOfJob(Timer.jobKey("h")))
        .extracting(trigger -> trigger.getKey().getName())
        .containsExactly("stored");
  }

  @Test
  void historyKeepsTheTraceIdOfARunningAFailedAndASuccessfulAttempt() throws Exception {
    CompletableFuture<Void> observed = new CompletableFuture<>();
    scripts.put(
        "traced",
        context -> {
          observed.join();
          if (RunContext.of(context).attempt() == 1) {
            throw new JobExecutionException("first attempt");
          }
        });
    Belfry node = scheduler();
    node.addInterceptor(
        interceptExecutions(execution -> {
          execution.setTraceId("trace-" + execution.attempt().number());
          execution.proceed();
        }));
    node.addJob(job("traced", JobOptions.NONE.withRetry(Retry.of(2, Duration.ofMillis(1)))), false);
    node.start();

    node.triggerJob(jobKey("traced"));

    TestCluster.waitUntilAsserted(() ->
        assertThat(cluster.runs("traced")).extracting(Run::traceId).containsExactly("trace-1"));
    observed.complete(null);
    cluster.awaitOutcomes("traced", Outcome.FAILED, Outcome.SUCCEEDED);
    assertThat(node.runs().list(RunQuery.ALL))
        .extracting(Run::traceId)
        .containsExactly("trace-2", "trace-1");
  }

  @Test
  void capturedLogLinesReachTheirOwnRunWithoutSecrets() throws Exception {
    Logger log = LoggerFactory.getLogger("com.example.Payouts");
    scripts.put(
        "logging",
        context -> {
          log.error("Paying {} with {}", 17, "s3cr\"et/1");
          log.trace("below the logger's level");
          Map<String, String> mdc = MDC.getCopyOfContextMap();
          Executor newThread = task -> new Thread(task).start();
          CompletableFuture.runAsync(() -> log.error("on an unrelated thread"), newThread).join();
          CompletableFuture.runAsync(
                  () -> {
                    MDC.setContextMap(mdc);
                    log.error("Declined", new IllegalStateException("GET /pay?key=s3cr%22et%2F1"));
                  },
                  newThread)
              .join();
          throw new JobExecutionException("Belfry logs this itself");
        });
    Belfry node = scheduler(settings().captureLogs(true).secrets(List.of("s3cr\"et/1")));

    node.addJob(job("logging", JobOptions.NONE), false);
    node.start();

    node.triggerJob(jobKey("logging"));

    Run run = cluster.awaitOutcomes("logging", Outcome.FAILED).getFirst();
    assertThat(node.runs().log(run.id(), 0))
        .extracting(LogLine::text)
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("ERROR Payouts Paying 17 with [secret]"),
            line ->
                assertThat(line)
                    .startsWith(
                        "ERROR Payouts Declined\njava.lang.IllegalStateException: GET /pay?key=[secret]\n\tat "));
  }
}
