package dev.belfry.client;

import dev.belfry.client.wire.Bodies;
import dev.belfry.client.wire.ChangeBody;
import dev.belfry.client.wire.Wire;
import dev.belfry.internal.batch.Merging;
import dev.belfry.model.Applied;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cancellation;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Change;
import dev.belfry.spi.Definitions;
import java.util.List;
import java.util.Optional;

/** Changes definitions through the REST API. */
record HttpDefinitions(Transport transport, RequestCoalescer coalescer) implements Definitions {
  @Override
  public Applied apply(Change change) {
    Request request = post("/changes").body(ChangeBody.of(change));
    byte[] reply = Merging.canMerge(change) ? coalescer.send(request) : transport.send(request);
    return Transport.decode(reply, json -> Wire.read(json, Applied.class));
  }

  @Override
  public Optional<StoredTrigger> reschedule(Key old, TriggerDefinition replacement) {
    Request request = post("/triggers/{}/{}/reschedule", old.group(), old.name()).body(replacement);
    return Optional.ofNullable(transport.fetch(request, Bodies.Rescheduled.class).trigger());
  }

  @Override
  public Removed remove(Kind kind, List<Key> keys) {
    return transport.fetch(
        post(Request.getCollectionPath(kind) + "/delete").body(new Bodies.KeyList(keys)),
        Removed.class);
  }

  @Override
  public List<Cancellation> cancel(List<Key> triggers) {
    Request request = post("/triggers/cancel").body(new Bodies.KeyList(triggers));
    byte[] reply =
        triggers.size() <= Merging.MAX_CALL_SIZE
            ? coalescer.send(request)
            : transport.send(request);
    return Transport.decode(reply, json -> Wire.readItems(json, Cancellation.class));
  }

  @Override
  public void setPaused(Kind kind, List<Key> keys, boolean paused) {
    transport.send(
        post(Request.getCollectionPath(Request.requirePausable(kind))
                + Request.getPauseSuffix(paused))
            .body(new Bodies.KeyList(keys)));
  }

  @Override
  public void setGroupsPaused(Kind kind, List<String> groups, boolean paused) {
    transport.send(
        post(Request.getGroupsPath(kind) + Request.getPauseSuffix(paused))
            .body(new Bodies.GroupList(groups)));
  }

  @Override
  public void setAllPaused(boolean paused) {
    transport.send(post("/cluster" + Request.getPauseSuffix(paused)));
  }

  @Override
  public void resetError(Key trigger) {
    try {
      transport.send(post("/triggers/{}/{}/reset", trigger.group(), trigger.name()));
    } catch (BelfryException e) {
      if (e.reason() != BelfryException.Reason.NOT_FOUND) {
        throw e; // As in Quartz, an absent trigger is no error.
      }
    }
  }

  @Override
  public void clear() {
    transport.send(post("/cluster/clear"));
  }

  private static Request post(String path, Object... names) {
    return Request.write("POST", path, names);
  }
}
