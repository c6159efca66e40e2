package dev.belfry.server.api;

import dev.belfry.client.wire.Batch;
import dev.belfry.jdbc.internal.service.BatchWriter;
import dev.belfry.jdbc.internal.service.IdempotencyStore;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.BelfryException;
import dev.belfry.server.access.Access;
import dev.belfry.server.access.Caller;
import dev.belfry.server.access.CommandBatch;
import dev.belfry.server.access.Permission;
import dev.belfry.server.api.route.ApiCall;
import dev.belfry.server.api.route.ApiRequest;
import dev.belfry.server.api.route.Bulkhead;
import dev.belfry.server.api.route.CommandRoute;
import dev.belfry.server.api.route.Route;
import dev.belfry.server.api.route.Routes;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The fast path of writes: concurrent requests share one pipelined transaction, with their audit
 * entries and idempotency keys.
 *
 * <p>It only ever reports success. A request that is invalid, refused, blocked by a lock or a
 * repeat of an earlier one gets no reply here and has stored nothing. {@link
 * IdempotentWriteHandler} then gives it its exact reply.
 */
final class BatchedWriteHandler {
  /** A larger body would delay the requests that share its transaction. */
  private static final int MAX_BODY_BYTES = 32 << 10;

  private record Write(CommandRoute.Bound<?> command, Optional<IdempotencyKey> key) {}

  private final Access access;
  private final BatchWriter<Write, Reply> writer;

  /** Bounds the threads that wait for a commit. */
  private final Bulkhead bulkhead = new Bulkhead("batched writes", BatchWriter.MAX_WRITES);

  BatchedWriteHandler(Access access) {
    this.access = access;
    writer = access.store().createBatchWriter(BatchedWriteHandler::execute);
  }

  /** Adds {@code POST /batch}, whose items may use those of {@code routes} that submit commands. */
  void addTo(Routes routes) {
    List<Route> commandRoutes =
        routes.all().stream().filter(route -> route.getCommandBinder() != null).toList();
    routes
        .add(
            "POST",
            Batch.PATH,
            Route.Mode.BATCH,
            Permission.FIRE,
            "Try independent adds, cancels and runs in one commit; send again alone each that is not applied")
        .takes(Batch.class)
        .lists(Batch.Result.class, call -> handleBatch(call, commandRoutes));
  }

  /** Returns empty if the request must run in a transaction of its own. */
  Optional<Reply> tryHandle(ApiCall call) {
    return submitAll(List.of(prepare(() -> call))).getFirst();
  }

  private List<Batch.Result> handleBatch(ApiCall batchCall, List<Route> commandRoutes) {
    List<Batch.Item> items = batchCall.body(Batch.class).requests();
    if (items.size() > Batch.MAX_SIZE) {
      throw new IllegalArgumentException(
          "requests has " + items.size() + " items; the limit is " + Batch.MAX_SIZE);
    }
    return submitAll(
            items.stream().map(item -> prepareItem(item, batchCall.caller, commandRoutes)).toList())
        .stream()
        .map(reply ->
            new Batch.Result(
                reply.isPresent(),
                reply.map(each -> new String(each.body, StandardCharsets.UTF_8)).orElse(null)))
        .toList();
  }

  private Optional<Write> prepareItem(Batch.Item item, Caller caller, List<Route> commandRoutes) {
    return commandRoutes.stream()
        .filter(route -> route.matches(item.method(), item.path()))
        .findFirst()
        .filter(route -> caller.hasPermission(route.permission))
        .flatMap(route ->
            prepare(() -> {
              ApiCall call = new ApiCall(route, ApiRequest.of(item), caller, access);
              call.parseRequest();
              return call;
            }));
  }

  private static Optional<Write> prepare(Supplier<ApiCall> parser) {
    try {
      ApiCall call = parser.get();
      if (call.route.getCommandBinder() == null || call.request.body().length > MAX_BODY_BYTES) {
        return Optional.empty();
      }
      Function<ApiCall, CommandRoute.Bound<?>> binder = call.route.getCommandBinder();
      CommandRoute.Bound<?> bound =
          call.caller.callFiltered(call.route.permission, () -> binder.apply(call));
      return bound.command().isBatchable()
          ? Optional.of(new Write(bound, IdempotencyKey.of(call)))
          : Optional.empty();
    } catch (IllegalArgumentException | BelfryException e) {
      if (e instanceof BelfryException failure
          && failure.reason() == BelfryException.Reason.UNAVAILABLE) {
        throw e;
      }
      return Optional.empty(); // It is refused again, with its cause, when it runs alone.
    }
  }

  private List<Optional<Reply>> submitAll(List<Optional<Write>> candidates) {
    List<Write> writes = candidates.stream().flatMap(Optional::stream).toList();
    Iterator<Optional<Reply>> replies =
        writes.isEmpty()
            ? Collections.emptyIterator()
            : bulkhead.call(() -> writer.submitAll(writes)).iterator();
    return candidates.stream().map(candidate -> candidate.flatMap(_ -> replies.next())).toList();
  }

  private static List<Reply> execute(ServerStore transaction, List<Write> writes) {
    CommandBatch batch = new CommandBatch();
    List<Supplier<@Nullable Object>> values = new ArrayList<>();
    writes.forEach(write -> values.add(write.command().addTo(batch)));
    batch.execute(transaction);
    List<Reply> replies = new ArrayList<>();
    List<IdempotencyStore.StoredResponse> responses = new ArrayList<>();
    for (int i = 0; i < writes.size(); i++) {
      Reply reply = Reply.of(values.get(i).get(), null);
      replies.add(reply);
      writes.get(i).key().ifPresent(key -> responses.add(key.toStoredResponse(reply)));
    }
    transaction.idempotencyKeys().add(responses);
    return replies;
  }
}
