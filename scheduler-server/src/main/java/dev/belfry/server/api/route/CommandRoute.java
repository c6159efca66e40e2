package dev.belfry.server.api.route;

import dev.belfry.client.wire.Bodies;
import dev.belfry.client.wire.Wire;
import dev.belfry.server.access.Command;
import dev.belfry.server.access.CommandBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Completes a route whose whole effect is one {@link Command}, which makes it eligible for group
 * commit.
 *
 * @param <R> the command's result
 */
public record CommandRoute<R>(Route route, Function<ApiCall, Command<R>> parser) {
  /** A request's command, and how its result becomes the value of the reply. */
  public record Bound<R>(
      ApiCall call, Command<R> command, Function<R, @Nullable Object> toReplyValue) {
    /** The supplier may be called once {@code batch} has been executed. */
    public Supplier<@Nullable Object> addTo(CommandBatch batch) {
      List<R> result = new ArrayList<>(1);
      batch.add(call.caller, command, result::add);
      return () -> toReplyValue.apply(result.getFirst());
    }
  }

  void returnsNoContent() {
    route.handler = bind(_ -> null);
  }

  <T> void returns(Class<T> type, Function<R, T> toReplyValue) {
    route.setHandler(200, Wire.type(type), bind(toReplyValue::apply));
  }

  <T> void lists(Class<T> itemType, Function<R, List<T>> toItems) {
    route.setHandler(
        200, Wire.pageOf(itemType), bind(result -> new Bodies.Page<>(toItems.apply(result), null)));
  }

  /** Sets the route's binder, and returns the handler for a request in a transaction of its own. */
  private Function<ApiCall, @Nullable Object> bind(Function<R, @Nullable Object> toReplyValue) {
    Function<ApiCall, Bound<?>> binder =
        call -> new Bound<>(call, parser.apply(call), toReplyValue);
    route.commandBinder = binder;
    return call -> {
      CommandBatch batch = new CommandBatch();
      Supplier<@Nullable Object> replyValue = binder.apply(call).addTo(batch);
      batch.execute(call.store);
      return replyValue.get();
    };
  }
}
