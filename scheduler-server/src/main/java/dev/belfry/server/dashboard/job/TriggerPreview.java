package dev.belfry.server.dashboard.job;

import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.server.dashboard.calendar.CalculatorFactory;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.spi.Change;
import dev.belfry.time.Cursor;
import dev.belfry.time.Timing;
import dev.belfry.time.Zones;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The next times of a trigger in the job form, or why it has none. */
public record TriggerPreview(
    String description, ZoneId zone, List<Instant> times, @Nullable String problem) {
  private static final int TIME_COUNT = 5;

  static List<TriggerPreview> listFor(PageContext context, JobForm form) {
    List<TriggerPreview> previews = new ArrayList<>();
    CalculatorFactory calculators = new CalculatorFactory(context.getStore().catalog());
    for (int i = 0; i < form.triggers().size(); i++) {
      try {
        if (!form.isUnused(i)) {
          previews.add(create(new DefinitionParser(context, form), i, calculators));
        }
      } catch (IllegalArgumentException e) {
        previews.add(
            new TriggerPreview("Trigger " + (i + 1), Zones.UTC, List.of(), e.getMessage()));
      }
    }
    return previews;
  }

  private static TriggerPreview create(
      DefinitionParser parser, int index, CalculatorFactory calculators) {
    PageContext context = parser.context();
    StoredTrigger stored = parser.findStoredTrigger(index).orElse(null);
    Key job = stored == null ? Key.of("preview") : stored.definition().job();
    TriggerDefinition trigger =
        parser.parseTrigger(
            index,
            new JobDefinition(
                job, JobSpec.of("any", true, JobOptions.NONE), true, null, JobDefinition.NO_DATA));
    Timing timing = trigger.timing();
    List<Instant> times =
        stored != null && timing.continues(stored.definition().timing(), context.now())
            ? calculators.getUpcoming(stored, TIME_COUNT).times()
            : calculators
                .createCalculator(timing)
                .map(calculator ->
                    calculator.upcoming(
                        stored == null ? calculator.first() : findCursorAfterEdit(context, trigger),
                        TIME_COUNT))
                .orElse(List.of());
    return new TriggerPreview(
        context.getFormats().describeSchedule(trigger), timing.plan().zone(), times, null);
  }

  private static Cursor findCursorAfterEdit(PageContext context, TriggerDefinition trigger) {
    Change edit = Change.of(Change.Mode.DECLARE, List.of(), List.of(trigger)).asDryRun();
    return context.getOperations().definitions().apply(edit).cursors().getFirst();
  }
}
