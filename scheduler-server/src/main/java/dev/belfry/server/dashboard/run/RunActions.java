package dev.belfry.server.dashboard.run;

import dev.belfry.model.BelfryException;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.SignalReceipt;
import dev.belfry.server.access.Permission;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.FieldException;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.dashboard.web.Redirect;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The forms on the page of a run. */
public final class RunActions {
  private static final String REASON = "reason";

  private RunActions() {}

  public static void registerRoutes(DashboardRouter router) {
    router.addAction("/ui/runs/{id}/cancel", Permission.OPERATE, RunActions::cancelRun);
    router.addAction("/ui/runs/{id}/retry", Permission.OPERATE, RunActions::retryRun);
    router.addAction("/ui/runs/{id}/settle", Permission.OPERATE, RunActions::settleRun);
    router.addAction("/ui/runs/{id}/settle-step", Permission.OPERATE, RunActions::settleStep);
    router.addAction("/ui/runs/{id}/signal", Permission.FIRE, RunActions::signalRun);
  }

  static Run requireRun(PageContext context) {
    long id = context.getRunId();
    return context
        .getStore()
        .runs()
        .find(id)
        .orElseThrow(() -> BelfryException.notFound("Run " + id));
  }

  private static Redirect cancelRun(PageContext context) {
    return context.returnWithNotice(
        context.getOperations().cancel(context.getRunId())
            ? "The run was told to stop."
            : "The run had ended already.");
  }

  private static Redirect retryRun(PageContext context) {
    Run run = requireRun(context);
    if (context.getTrimmed("deleted") == null
        && context.getStore().catalog().job(run.job()).isEmpty()) {
      throw new FieldException(
          "deleted",
          "The job has been deleted. Confirm that this run should be executed all the same");
    }
    context.getOperations().retry(run.id(), readReason(context, run));
    return context.returnWithNotice("Queued a new attempt.");
  }

  private static Redirect settleRun(PageContext context) {
    Run run = requireRun(context);
    context
        .getOperations()
        .settle(
            run.id(),
            context.getInput().requireEnum("outcome", Outcome.class),
            readReason(context, run));
    return context.returnWithNotice("Settled the run.");
  }

  private static Redirect settleStep(PageContext context) {
    Run run = requireRun(context);
    String step = context.getParameter("step");
    context
        .getOperations()
        .steps()
        .settle(run.id(), step, context.getInput().getJson("result"), readReason(context, run));
    return context.returnWithNotice("Settled the step " + step + ". The job goes on after it.");
  }

  private static Redirect signalRun(PageContext context) {
    UUID occurrence = requireRun(context).occurrence();
    return sendSignal(
        context,
        (name, payload) -> context.getOperations().steps().sendSignal(occurrence, name, payload));
  }

  /** Passes the name and payload of the signal form to {@code sender}. */
  public static Redirect sendSignal(
      PageContext context, BiFunction<String, @Nullable String, SignalReceipt> sender) {
    String name = context.getInput().require("signal", Function.identity());
    String payload = context.getInput().getJson("payload");
    return switch (sender.apply(name, payload).status()) {
      case ACCEPTED -> context.returnWithNotice("Sent the signal " + name + ".");
      case DUPLICATE ->
          throw new FieldException(
              "signal", "This signal has been sent before, and its first payload stays");
      case TOO_LATE ->
          throw new FieldException(
              "signal", "The wait for this signal has timed out, or the run has ended");
    };
  }

  private static @Nullable String readReason(PageContext context, Run run) {
    if (run.outcome() == Outcome.UNKNOWN && context.getTrimmed(REASON) == null) {
      throw new FieldException(REASON, "The outcome is unknown, so say what you have checked");
    }
    return context.getTrimmed(REASON);
  }
}
