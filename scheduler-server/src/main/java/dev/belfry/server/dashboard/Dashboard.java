package dev.belfry.server.dashboard;

import dev.belfry.internal.engine.BackgroundLoop;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.BelfryException;
import dev.belfry.server.access.Access;
import dev.belfry.server.api.ApiServer;
import dev.belfry.server.dashboard.attention.AttentionPage;
import dev.belfry.server.dashboard.calendar.CalendarPage;
import dev.belfry.server.dashboard.calendar.CalendarsPage;
import dev.belfry.server.dashboard.chart.BacklogSampler;
import dev.belfry.server.dashboard.cluster.AuditPage;
import dev.belfry.server.dashboard.cluster.ClusterPages;
import dev.belfry.server.dashboard.cluster.OverviewPage;
import dev.belfry.server.dashboard.grid.GridPage;
import dev.belfry.server.dashboard.job.BackfillPage;
import dev.belfry.server.dashboard.job.JobEditor;
import dev.belfry.server.dashboard.job.JobPage;
import dev.belfry.server.dashboard.job.JobsPage;
import dev.belfry.server.dashboard.run.RunActions;
import dev.belfry.server.dashboard.run.RunPage;
import dev.belfry.server.dashboard.run.RunsPage;
import dev.belfry.server.dashboard.timer.TimerPages;
import dev.belfry.server.dashboard.web.Assets;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.SignInPage;
import dev.belfry.server.tracing.TraceUrlTemplate;
import io.javalin.config.JavalinConfig;
import org.jspecify.annotations.Nullable;

/**
 * The dashboard, to be passed to {@link ApiServer#start}. It uses the API's tokens and roles.
 *
 * @param traceUrl links a run to its trace; null for no link
 */
public record Dashboard(@Nullable TraceUrlTemplate traceUrl) implements ApiServer.Extension {
  @Override
  public void mount(JavalinConfig config, Access access) {
    ServerStore store = access.store();
    DashboardRouter router = new DashboardRouter(config, access);
    BackgroundLoop sampler =
        new BackgroundLoop("belfry-backlog-sampler", true, new BacklogSampler(store)::runOnce);
    config.events.serverStarted(sampler::start);
    config.events.serverStopping(sampler::stop);
    Assets.registerRoutes(config);
    new SignInPage(access, router.sessions()).registerRoutes(router);
    new OverviewPage(store).registerRoutes(router);
    new JobsPage(store).registerRoutes(router);
    new JobPage(store).registerRoutes(router);
    new JobEditor(store).registerRoutes(router);
    BackfillPage.registerRoutes(router);
    new AttentionPage(store).registerRoutes(router);
    new AuditPage(store).registerRoutes(router);
    RunActions.registerRoutes(router);
    new RunsPage(store).registerRoutes(router);
    GridPage.registerRoutes(router);
    new TimerPages(store).registerRoutes(router);
    new RunPage(store, traceUrl).registerRoutes(router);
    new CalendarsPage(store).registerRoutes(router);
    new CalendarPage(store).registerRoutes(router);
    new ClusterPages(store).registerRoutes(router);
    router.get(
        "/ui/*",
        context -> {
          throw BelfryException.notFound("This page");
        });
  }
}
