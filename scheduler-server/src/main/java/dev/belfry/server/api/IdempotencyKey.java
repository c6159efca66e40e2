package dev.belfry.server.api;

import dev.belfry.client.wire.Wire;
import dev.belfry.jdbc.internal.scope.Scope;
import dev.belfry.jdbc.internal.service.IdempotencyStore;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import dev.belfry.server.access.Secrets;
import dev.belfry.server.api.route.ApiCall;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A request's idempotency key, scoped to its token, and the digest of that request. */
final class IdempotencyKey {
  private final byte[] key;
  private final byte[] requestDigest;

  private IdempotencyKey(ApiCall call, String header) {
    key = Secrets.digest(call.caller.id() + '\0' + Limits.checkName(Wire.IDEMPOTENCY_KEY, header));
    String head =
        String.join(
            "\0",
            call.route.method,
            call.request.rawPath(),
            call.request.queryString(),
            call.expectedVersion() + "\0");
    // A token that is created again with a narrower scope must not get the former one's replies.
    Scope scope = call.caller.getScope(call.route.permission);
    requestDigest =
        Secrets.digest(scope.isAll() ? head : head + scope.describe() + '\0', call.bytes());
  }

  /** Returns empty if the request has no key. */
  static Optional<IdempotencyKey> of(ApiCall call) {
    return Optional.ofNullable(call.request.idempotencyKey())
        .map(header -> new IdempotencyKey(call, header));
  }

  /**
   * Locks the key, and returns the reply that it has been stored with.
   *
   * @throws BelfryException CONFLICT if that reply belongs to a different request
   */
  Optional<Reply> lockAndFindReply(IdempotencyStore store) {
    return store
        .lock(key)
        .map(response -> {
          if (!Arrays.equals(response.requestDigest, requestDigest)) {
            throw BelfryException.conflict("This Idempotency-Key was used for a different request");
          }
          return new Reply(decompress(response.body), response.version, true);
        });
  }

  IdempotencyStore.StoredResponse toStoredResponse(Reply reply) {
    return new IdempotencyStore.StoredResponse(
        key, requestDigest, reply.version, compress(reply.body));
  }

  private static byte[] decompress(byte[] compressed) {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(compressed))) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] compress(byte[] body) {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new FastGzipOutputStream(compressed)) {
      out.write(body);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return compressed.toByteArray();
  }

  private static final class FastGzipOutputStream extends GZIPOutputStream {
    FastGzipOutputStream(OutputStream out) throws IOException {
      super(out);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
