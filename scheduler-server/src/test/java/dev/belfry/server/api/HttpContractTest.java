package dev.belfry.server.api;

import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.contract.AlertContract;
import dev.belfry.jdbc.contract.BackfillContract;
import dev.belfry.jdbc.contract.BroadcastContract;
import dev.belfry.jdbc.contract.BulkRunContract;
import dev.belfry.jdbc.contract.BusinessDateContract;
import dev.belfry.jdbc.contract.CalendarContract;
import dev.belfry.jdbc.contract.ConcurrentEditContract;
import dev.belfry.jdbc.contract.DefinitionsContract;
import dev.belfry.jdbc.contract.DependencyContract;
import dev.belfry.jdbc.contract.EditContract;
import dev.belfry.jdbc.contract.FailureContract;
import dev.belfry.jdbc.contract.FairnessContract;
import dev.belfry.jdbc.contract.FeatureInteractionContract;
import dev.belfry.jdbc.contract.FiringContract;
import dev.belfry.jdbc.contract.HistoryContract;
import dev.belfry.jdbc.contract.InstanceContract;
import dev.belfry.jdbc.contract.InterceptorContract;
import dev.belfry.jdbc.contract.JobMetricsContract;
import dev.belfry.jdbc.contract.LifecycleContract;
import dev.belfry.jdbc.contract.LimitContract;
import dev.belfry.jdbc.contract.ListenerContract;
import dev.belfry.jdbc.contract.MisfireContract;
import dev.belfry.jdbc.contract.OrderedContract;
import dev.belfry.jdbc.contract.PauseContract;
import dev.belfry.jdbc.contract.QueueContract;
import dev.belfry.jdbc.contract.RetentionContract;
import dev.belfry.jdbc.contract.RetryContract;
import dev.belfry.jdbc.contract.ShardContract;
import dev.belfry.jdbc.contract.StepContract;
import dev.belfry.jdbc.contract.SuspensionContract;
import dev.belfry.jdbc.contract.TimerContract;
import dev.belfry.jdbc.contract.TypedTimerContract;
import dev.belfry.spi.Instances;
import org.junit.jupiter.api.Nested;

/** The contract over HTTP: each scheduler is a client, and each node a remote worker. */
class HttpContractTest {
  @Nested
  class Alerts extends AlertContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Retries extends RetryContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class BulkRuns extends BulkRunContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Timers extends TimerContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class TypedTimers extends TypedTimerContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Steps extends StepContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Suspensions extends SuspensionContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class History extends HistoryContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class ApplicationInstances extends InstanceContract {
    @Override
    protected Instances getInstances() {
      return ((TestService) cluster).admin().instances();
    }

    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Fairness extends FairnessContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Broadcasts extends BroadcastContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class FeatureInteractions extends FeatureInteractionContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Shards extends ShardContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class RateAndConcurrencyLimits extends LimitContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Queues extends QueueContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Dependencies extends DependencyContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Ordered extends OrderedContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class BusinessDays extends BusinessDateContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Retention extends RetentionContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Backfills extends BackfillContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Definitions extends DefinitionsContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Pauses extends PauseContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Calendars extends CalendarContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Misfires extends MisfireContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Edits extends EditContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class ConcurrentEdits extends ConcurrentEditContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Failures extends FailureContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Firings extends FiringContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Listeners extends ListenerContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Interceptors extends InterceptorContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class MetricsOfJobs extends JobMetricsContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }

  @Nested
  class Lifecycle extends LifecycleContract {
    @Override
    protected TestCluster newCluster() {
      return new TestService();
    }
  }
}
