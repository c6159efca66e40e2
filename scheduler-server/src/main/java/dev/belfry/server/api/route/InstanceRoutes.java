package dev.belfry.server.api.route;

import static dev.belfry.server.access.Permission.ADMINISTER;
import static dev.belfry.server.access.Permission.READ;

import dev.belfry.client.wire.ClusterOwner;
import dev.belfry.spi.Instance;
import dev.belfry.spi.InstanceStatus;
import dev.belfry.spi.Instances;
import java.util.UUID;

/**
 * The store's {@link Instances}. Writes need the role that declares definitions, and are not
 * audited, since they change no definition.
 */
public final class InstanceRoutes {
  private InstanceRoutes() {}

  public static void addTo(Routes routes) {
    routes
        .get(
            "/applications/{name}/instances",
            READ,
            "List an application's instances, with the keys that each declares")
        .lists(InstanceStatus.class, call -> call.store.instances().list(call.path("name")));
    routes
        .post("/instances", ADMINISTER, "Register an application instance, or update it")
        .takes(Instance.class)
        .does(call -> call.store.instances().register(call.body(Instance.class)));
    routes
        .post("/instances/{instance}/expire", ADMINISTER, "Mark an application instance as expired")
        .does(call -> call.store.instances().expire(call.path("instance", UUID::fromString)));
    routes
        .write("DELETE", "/instances/{instance}", ADMINISTER, "Delete an instance's record")
        .does(call -> call.store.instances().remove(call.path("instance", UUID::fromString)));
    routes
        .post("/cluster/claim", ADMINISTER, "Claim the cluster's name; the reply names its owner")
        .takes(ClusterOwner.class)
        .returns(
            ClusterOwner.class,
            call ->
                new ClusterOwner(
                    call.store
                        .instances()
                        .claimCluster(call.body(ClusterOwner.class).application())));
  }
}
