package dev.belfry.server.dashboard.cluster;

import dev.belfry.jdbc.internal.report.AuditQueries;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.AuditEntry;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.server.access.Permission;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.InputParser;
import dev.belfry.server.dashboard.web.Links;
import dev.belfry.server.dashboard.web.PageContext;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The audit log, and its filters. */
public record AuditPage(ServerStore store) {
  private static final int PAGE_SIZE = 50;
  private static final Pattern LINKED_SUBJECT = Pattern.compile("(Run|Calendar|Queue) (.+)");

  /** {@code link} opens the run, calendar or queue that is the entry's subject. */
  public record Row(AuditEntry entry, @Nullable Key job, @Nullable String link) {}

  public void registerRoutes(DashboardRouter router) {
    router.get("/ui/audit", Permission.ADMINISTER, this::renderList);
  }

  private void renderList(PageContext context) {
    InputParser input = context.getInput();
    Key job = input.findJobFilter().orElse(null);
    String search = input.find("search", text -> Limits.checkName("search", text)).orElse(null);
    Long before = input.getLong("before");
    AuditQueries.Page page = store.reports().audit().search(job, search, before, PAGE_SIZE);
    String self =
        Links.withQuery(
            job == null ? "/ui/audit" : Links.withKey("/ui/audit", job), "search", search);
    context
        .with(
            "rows",
            page.matches().stream()
                .map(match -> new Row(match.entry(), match.job(), findLink(match.entry())))
                .toList())
        .with("job", job)
        .with("search", search)
        .with("first", before == null ? null : self)
        .with("next", page.next() == null ? null : Links.withQuery(self, "before", page.next()))
        .render("audit");
  }

  private static @Nullable String findLink(AuditEntry entry) {
    Matcher subject = LINKED_SUBJECT.matcher(entry.subject());
    if (!subject.matches()) {
      return null;
    }
    return switch (subject.group(1)) {
      case "Run" -> "/ui/runs/" + subject.group(2);
      case "Calendar" -> Links.withQuery("/ui/calendar", "name", subject.group(2));
      default -> "/ui/nodes";
    };
  }
}
