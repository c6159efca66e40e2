package dev.belfry.client;

import dev.belfry.client.wire.ClusterOwner;
import dev.belfry.spi.Instance;
import dev.belfry.spi.InstanceStatus;
import dev.belfry.spi.Instances;
import java.util.List;
import java.util.UUID;

/** Application instances, through the REST API. No call needs an idempotency key. */
record HttpInstances(Transport transport) implements Instances {
  @Override
  public void register(Instance instance) {
    transport.send(Request.post("/instances").body(instance));
  }

  @Override
  public List<InstanceStatus> list(String application) {
    return transport.list(
        Request.get("/applications/{}/instances", application), InstanceStatus.class);
  }

  @Override
  public void expire(UUID id) {
    transport.send(Request.post("/instances/{}/expire", id));
  }

  @Override
  public void remove(UUID id) {
    transport.send(new Request("DELETE", "/instances/{}", id));
  }

  @Override
  public String claimCluster(String application) {
    Request request = Request.post("/cluster/claim").body(new ClusterOwner(application));
    return transport.fetch(request, ClusterOwner.class).application();
  }
}
