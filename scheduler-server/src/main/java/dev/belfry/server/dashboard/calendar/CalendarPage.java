package dev.belfry.server.dashboard.calendar;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredCalendar;
import dev.belfry.model.StoredTrigger;
import dev.belfry.server.access.Permission;
import dev.belfry.server.dashboard.calendar.CalendarDays.DayChange;
import dev.belfry.server.dashboard.calendar.CalendarDays.DayKind;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.Links;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.dashboard.web.Redirect;
import dev.belfry.spi.Change;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One year of a calendar. Unsaved changes are carried in its form across years. */
public record CalendarPage(ServerStore store) {
  private static final int MAX_CHECKED_TRIGGERS = 200;

  /** {@code choice} is the change that a click requests. */
  public record Day(
      LocalDate date,
      DayKind kind,
      DayChange choice,
      boolean chosen,
      boolean fixed,
      boolean today) {}

  /** {@code blanks} is the number of cells before the first, in weeks that start on Monday. */
  public record MonthGrid(String month, int blanks, List<Day> days) {}

  public void registerRoutes(DashboardRouter router) {
    router.get("/ui/calendar", this::renderYear);
    router.post("/ui/calendar", Permission.ADMINISTER, this::renderYear);
    router.post(
        "/ui/calendar/save",
        Permission.ADMINISTER,
        context -> context.applyAction(CalendarPage::applyChanges, this::renderYear));
  }

  private static StoredCalendar requireCalendar(PageContext context) {
    Key key = Key.of(context.getParameter("name"));
    return context
        .getStore()
        .catalog()
        .calendar(key.name())
        .orElseThrow(() -> BelfryException.notFound(Kind.CALENDAR.named(key)));
  }

  private static List<DayChange> parseChanges(PageContext context, CalendarDays days) {
    return days.filterEffective(context.getParameters("day").stream().map(DayChange::parse));
  }

  private void renderYear(PageContext context) {
    StoredCalendar stored = requireCalendar(context);
    CalendarDays days = new CalendarDays(stored.definition());
    LocalDate today = LocalDate.ofInstant(context.now(), days.zone());
    long year =
        requireNonNullElse(
            context.getInput().getLong("show"),
            requireNonNullElse(context.getInput().getLong("year"), (long) today.getYear()));
    if (year < 1_000 || year > 9_999) {
      throw BelfryException.invalid("The year must be from 1000 to 9999");
    }
    List<DayChange> choices = parseChanges(context, days);
    List<StoredTrigger> referencingTriggers =
        store
            .reports()
            .jobs()
            .listTriggersUsingCalendar(stored.definition().name(), MAX_CHECKED_TRIGGERS + 1);
    if (!choices.isEmpty()) {
      List<ZonedDateTime> starts =
          choices.stream().map(choice -> choice.date().atStartOfDay(days.zone())).toList();
      CalendarEffects effects =
          new CalendarEffects(store.catalog(), days.withChanges(choices), starts, context.now());
      context.with(
          "effects",
          referencingTriggers.stream()
              .flatMap(trigger -> effects.computeEffect(trigger).stream())
              .toList());
      context.with(
          "complete", effects.isComplete() && referencingTriggers.size() <= MAX_CHECKED_TRIGGERS);
    }
    context
        .with("calendar", stored)
        .with(
            "stale",
            requireNonNullElse(context.getInput().getLong("version"), stored.version())
                != stored.version())
        .with("zone", days.zone())
        .with("year", year)
        .with("weekdays", DayOfWeek.values())
        .with(
            "months",
            IntStream.rangeClosed(1, 12)
                .mapToObj(
                    month -> buildMonth(YearMonth.of((int) year, month), days, choices, today))
                .toList())
        .with("choices", choices)
        .with(
            "otherYearChanges",
            choices.stream().filter(choice -> choice.date().getYear() != year).toList())
        .with("referencingTriggers", referencingTriggers)
        .render("calendar");
  }

  private static MonthGrid buildMonth(
      YearMonth month, CalendarDays days, List<DayChange> choices, LocalDate today) {
    Function<LocalDate, DayKind> kinds = days.getClassifier();
    List<Day> all = new ArrayList<>();
    for (LocalDate date : month.atDay(1).datesUntil(month.atEndOfMonth().plusDays(1)).toList()) {
      DayKind kind = kinds.apply(date);
      DayChange choice = new DayChange(date, kind == DayKind.OPEN || kind == DayKind.WORKED);
      all.add(
          new Day(
              date,
              kind,
              choice,
              choices.contains(choice),
              days.isFixed(date),
              date.equals(today)));
    }
    return new MonthGrid(
        month.getMonth().name(), month.atDay(1).getDayOfWeek().getValue() - 1, all);
  }

  private static Redirect applyChanges(PageContext context) {
    StoredCalendar stored = requireCalendar(context);
    long version = requireNonNullElse(context.getInput().getLong("version"), 0L);
    CalendarDays days = new CalendarDays(stored.definition());
    List<DayChange> choices = parseChanges(context, days);
    context
        .getOperations()
        .definitions()
        .apply(
            Change.of(Change.Mode.DECLARE, List.of(), List.of())
                .withCalendars(List.of(days.withChanges(choices)))
                .expecting(Kind.CALENDAR, Key.of(stored.definition().name()), version));
    return new Redirect(
        Links.withQuery(
            "/ui/calendar",
            "name",
            stored.definition().name(),
            "year",
            context.getInput().getLong("year")),
        "Saved " + context.getFormats().formatCount(choices.size(), "changed day") + ".");
  }
}
