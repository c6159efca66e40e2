package dev.belfry.server.dashboard.web;

import dev.belfry.internal.json.Json;
import dev.belfry.jdbc.internal.service.IdempotencyStore;
import dev.belfry.server.access.Secrets;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Applies a form once, however often it is sent. Each rendering of a page has a random {@code once}
 * key, and a request that repeats a key with the same values gets the first request's result.
 */
final class IdempotentAction {
  private IdempotentAction() {}

  static Redirect apply(PageContext context, Function<PageContext, Redirect> action) {
    if (context.getTrimmed("once") == null) {
      return action.apply(context);
    }
    Map<String, List<String>> values = new TreeMap<>(context.getAllParameters());
    values.remove("csrf");
    byte[] key =
        Secrets.digest(
            Json.write(List.of(context.getCaller().id(), context.getCurrentPath(), values)));
    IdempotencyStore results = context.getStore().idempotencyKeys();
    Optional<IdempotencyStore.StoredResponse> stored = results.lock(key);
    if (stored.isPresent()) {
      return Json.read(new String(stored.get().body, StandardCharsets.UTF_8), Redirect.class);
    }
    Redirect result = action.apply(context);
    byte[] body = Json.write(result).getBytes(StandardCharsets.UTF_8);
    results.add(List.of(new IdempotencyStore.StoredResponse(key, key, null, body)));
    return result;
  }
}
