package dev.belfry.client;

import dev.belfry.client.wire.PageCursor;
import dev.belfry.client.wire.TimerBodies;
import dev.belfry.client.wire.Wire;
import dev.belfry.internal.batch.Merging;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerChange;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TimerQuery;
import dev.belfry.store.Timers;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Timers by key, through the REST API. */
record HttpTimers(Transport transport, RequestCoalescer coalescer) implements Timers {
  @Override
  public Optional<StoredTimer> find(TimerKey key) {
    return transport.find(
        Request.get("/timers/{}", key.key()).with("type", key.type()), StoredTimer.class);
  }

  @Override
  public List<StoredTimer> search(TimerQuery query) {
    TimerKey after = query.after();
    return transport.listPages(
        () -> Request.get("/timers").with("search", query.prefix()).with("type", query.type()),
        after == null ? null : PageCursor.of(after.toTriggerKey()),
        query.limit(),
        StoredTimer.class);
  }

  @Override
  public TimerChange reschedule(TimerKey key, Instant due) {
    return transport.fetch(
        Request.write("POST", "/timers/{}/reschedule", key.key())
            .with("type", key.type())
            .body(new TimerBodies.DueTime(due)),
        TimerChange.class);
  }

  @Override
  public List<TimerChange> cancel(List<TimerKey> keys) {
    Request request =
        Request.write("POST", "/timers/cancel").body(new TimerBodies.TimerKeyList(keys));
    byte[] reply =
        keys.size() <= Merging.MAX_CALL_SIZE ? coalescer.send(request) : transport.send(request);
    return Transport.decode(reply, json -> Wire.readItems(json, TimerChange.class));
  }
}
