package dev.belfry.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.NodeSettings;
import dev.belfry.model.Key;
import dev.belfry.spi.Instance;
import dev.belfry.spi.Instance.Phase;
import dev.belfry.spi.InstanceStatus;
import dev.belfry.spi.Instances;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.quartz.SchedulerException;

/** The registry of application instances. */
public abstract class InstanceContract extends Contract {
  private static final String APPLICATION = "银行/bank";

  protected Instances getInstances() {
    return cluster.store().instances();
  }

  private static Instance createInstance(String node, int startSecond, Phase phase) {
    return new Instance(
        UUID.randomUUID(),
        APPLICATION,
        node,
        Instant.ofEpochSecond(startSecond),
        phase,
        Set.of(Key.of("fees"), new Key("a/b", "\"c\", {d}")),
        Set.of());
  }

  @Test
  void anInstanceIsRegisteredExpiredAndRemoved() {
    Instances instances = getInstances();
    Instance instance = createInstance("pod-0", 1, Phase.STARTING);

    instances.register(instance);
    instances.expire(instance.id());
    assertThat(instances.list(APPLICATION))
        .containsExactly(new InstanceStatus(instance, false, true));
    assertThat(instances.list("shop")).isEmpty();

    instances.register(instance);
    assertThat(instances.list(APPLICATION))
        .containsExactly(new InstanceStatus(instance, false, false));

    instances.remove(instance.id());
    instances.remove(instance.id());
    instances.expire(instance.id());
    assertThat(instances.list(APPLICATION)).isEmpty();
  }

  @Test
  void aNodeCountsForTheLastInstanceOfItsNameThatHasNotStopped() throws SchedulerException {
    node(new NodeSettings().name("pod-0"));
    Instances instances = getInstances();
    Instance crashed = createInstance("pod-0", 1, Phase.STARTED);
    Instance restarted = createInstance("pod-0", 2, Phase.STARTED);
    Instance stopped = createInstance("pod-0", 3, Phase.STOPPED);
    Instance withoutNode = createInstance("pod-1", 4, Phase.STARTED);

    Set.of(crashed, restarted, stopped, withoutNode).forEach(instances::register);

    assertThat(instances.list(APPLICATION))
        .containsExactly(
            new InstanceStatus(crashed, false, false),
            new InstanceStatus(restarted, true, false),
            new InstanceStatus(stopped, false, false),
            new InstanceStatus(withoutNode, false, false));
  }

  @Test
  void theFirstApplicationToClaimAClusterOwnsItEvenAfterAClear() throws SchedulerException {
    assertThat(getInstances().claimCluster("bank")).isEqualTo("bank");
    scheduler().clear();
    assertThat(getInstances().claimCluster("shop")).isEqualTo("bank");
  }
}
