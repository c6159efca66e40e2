package dev.belfry.jdbc.format;

import dev.belfry.Belfry;
import dev.belfry.RunContext;
import dev.belfry.SignalTimeoutException;
import dev.belfry.TimerType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.quartz.JobExecutionContext;

/**
 * The code of the jobs in {@link LifecycleSpecimens}, both before the dump and after it is loaded.
 */
final class SpecimenHandlers {
  /** What a job does at a point that its data names, while the dump is being generated. */
  enum Action {
    SUCCEED,
    FAIL,
    BLOCK
  }

  /** Performs an action. After the dump is loaded, every action succeeds. */
  interface ActionPerformer {
    void perform(Action action);
  }

  record Payout(String payee, Action whileSending, Action afterSignal, Duration signalTimeout) {}

  static final TimerType<Payout> PAYOUT =
      TimerType.atLeastOnce("payout", Payout.class).withUniqueKeys();

  /** The key of job data that lists one action for each shard, separated by commas. */
  static final String ACTIONS = "actions";

  /** Each step body and job that has run. */
  final List<String> effects = new CopyOnWriteArrayList<>();

  private final DataSource source;
  private final ActionPerformer performer;

  SpecimenHandlers(Belfry belfry, DataSource source, ActionPerformer performer) {
    this.source = source;
    this.performer = performer;
    belfry.handle(PAYOUT, this::executePayout);
    belfry.handle(Specimens.HANDLER, this::executeJob);
  }

  private void executePayout(Payout payout, RunContext run) throws Exception {
    String receipt =
        run.executeStepAtMostOnce(
            "send",
            String.class,
            () -> {
              effects.add(payout.payee() + " send");
              performer.perform(payout.whileSending());
              return "receipt";
            });
    run.executeStep("notify", () -> effects.add(payout.payee() + " notify"));
    run.executeStepIn(source, "book", _ -> effects.add(payout.payee() + " book"));
    run.snoozeOnce("delay", Duration.ofMinutes(30));
    String confirmation;
    try {
      confirmation = run.awaitSignal("confirmed", String.class, payout.signalTimeout());
    } catch (SignalTimeoutException _) {
      confirmation = "timeout";
    }
    performer.perform(payout.afterSignal());
    effects.add(payout.payee() + " " + receipt + " " + confirmation);
  }

  private void executeJob(JobExecutionContext context) {
    RunContext run = RunContext.of(context);
    String[] actions = context.getMergedJobDataMap().getString(ACTIONS).split(",", -1);
    performer.perform(Action.valueOf(actions[run.shardIndex() % actions.length]));
    effects.add(
        "%s %s shard %d"
            .formatted(
                context.getJobDetail().getKey().getName(), run.businessDate(), run.shardIndex()));
  }
}
