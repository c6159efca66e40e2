package dev.belfry.server.dashboard.calendar;

import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.model.StoredCalendar;
import dev.belfry.server.access.Permission;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.FieldException;
import dev.belfry.server.dashboard.web.Links;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.dashboard.web.Redirect;
import dev.belfry.server.document.Dates;
import dev.belfry.spi.Change;
import dev.belfry.time.CalendarDefinition;
import java.time.DayOfWeek;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The list of calendars, where one is created or deleted. */
public record CalendarsPage(ServerStore store) {
  private static final int PAGE_SIZE = 50;

  public void registerRoutes(DashboardRouter router) {
    router.get("/ui/calendars", this::renderList);
    router.get("/ui/calendars/names", context -> context.sendJson(store.catalog().calendarNames()));
    router.addAction("/ui/calendar/create", Permission.ADMINISTER, CalendarsPage::createCalendar);
    router.addAction(
        "/ui/calendar/delete",
        Permission.ADMINISTER,
        context -> {
          context
              .getOperations()
              .definitions()
              .remove(Kind.CALENDAR, List.of(Key.of(context.getParameter("name"))));
          return new Redirect(
              "/ui/calendars", "Deleted the calendar " + context.getParameter("name") + ".");
        });
  }

  private void renderList(PageContext context) {
    List<String> names = store.catalog().calendarNames();
    int from = Math.max(0, names.indexOf(context.getParameter("from")));
    context
        .with(
            "calendars",
            names.stream()
                .skip(from)
                .limit(PAGE_SIZE)
                .flatMap(name -> store.catalog().calendar(name).stream())
                .map(StoredCalendar::definition)
                .toList())
        .with(
            "next",
            from + PAGE_SIZE < names.size()
                ? Links.withQuery("/ui/calendars", "from", names.get(from + PAGE_SIZE))
                : null)
        .with("weekdays", DayOfWeek.values())
        .render("calendars");
  }

  private static Redirect createCalendar(PageContext context) {
    String name = context.getInput().require("name", text -> Limits.checkName("name", text));
    Set<DayOfWeek> weekend =
        context.getParameters("weekend").stream()
            .flatMap(day -> Dates.weekdays(day).stream())
            .collect(Collectors.toSet());
    CalendarDefinition calendar =
        CalendarDefinition.business(
            name, context.getInput().requireZone("zone"), weekend, Set.of(), Set.of());
    Change change =
        Change.of(Change.Mode.ADD, List.of(), List.of()).withCalendars(List.of(calendar));
    FieldException.attributeTo("name", () -> context.getOperations().definitions().apply(change));
    return new Redirect(
        Links.withQuery("/ui/calendar", "name", name), "Created the calendar " + name + ".");
  }
}
