package dev.belfry.jdbc.contract;

import org.junit.jupiter.api.Nested;

/**
 * The contract over JDBC. The topics are nested, so they run beside each other and nothing else.
 */
class JdbcContractTest {
  @Nested
  class Alerts extends AlertContract {}

  @Nested
  class Retries extends RetryContract {}

  @Nested
  class BulkRuns extends BulkRunContract {}

  @Nested
  class Timers extends TimerContract {}

  @Nested
  class TypedTimers extends TypedTimerContract {}

  @Nested
  class Steps extends StepContract {}

  @Nested
  class Suspensions extends SuspensionContract {}

  @Nested
  class History extends HistoryContract {}

  @Nested
  class ApplicationInstances extends InstanceContract {}

  @Nested
  class Fairness extends FairnessContract {}

  @Nested
  class Broadcasts extends BroadcastContract {}

  @Nested
  class Shards extends ShardContract {}

  @Nested
  class FeatureInteractions extends FeatureInteractionContract {}

  @Nested
  class RateAndConcurrencyLimits extends LimitContract {}

  @Nested
  class Queues extends QueueContract {}

  @Nested
  class Dependencies extends DependencyContract {}

  @Nested
  class Ordered extends OrderedContract {}

  @Nested
  class BusinessDays extends BusinessDateContract {}

  @Nested
  class Retention extends RetentionContract {}

  @Nested
  class Backfills extends BackfillContract {}

  @Nested
  class Definitions extends DefinitionsContract {}

  @Nested
  class Pauses extends PauseContract {}

  @Nested
  class Calendars extends CalendarContract {}

  @Nested
  class Misfires extends MisfireContract {}

  @Nested
  class Edits extends EditContract {}

  @Nested
  class ConcurrentEdits extends ConcurrentEditContract {}

  @Nested
  class Failures extends FailureContract {}

  @Nested
  class Firings extends FiringContract {}

  @Nested
  class Listeners extends ListenerContract {}

  @Nested
  class Interceptors extends InterceptorContract {}

  @Nested
  class MetricsOfJobs extends JobMetricsContract {}

  @Nested
  class Lifecycle extends LifecycleContract {}
}
