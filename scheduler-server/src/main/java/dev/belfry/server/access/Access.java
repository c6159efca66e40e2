package dev.belfry.server.access;

import static java.util.Objects.requireNonNull;

import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.BelfryException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Authenticates the callers of the REST API and the dashboard, and creates their operations. */
public final class Access {
  /** How long a token may still be accepted after its revocation or expiry. */
  public static final Duration REVOCATION_DELAY = Duration.ofSeconds(2);

  /** A server stores the use of a token at most once in this time. */
  private static final Duration USE_RECORDING_INTERVAL = Duration.ofMinutes(1);

  private static final Logger LOG = LoggerFactory.getLogger(Access.class);

  private record CachedToken(Caller caller, long loadedAtNanos) {}

  private final ServerStore store;
  private final byte[] adminDigest;
  private final @Nullable IdentityProvider identityProvider;

  /** Valid tokens by digest, so that a request needs no query to authenticate. */
  private final Map<String, CachedToken> tokenCache = new ConcurrentHashMap<>();

  /** When each token's use was last stored, by the token's digest. */
  private final Map<String, Long> useRecordedAtNanos = new ConcurrentHashMap<>();

  public Access(ServerStore store, String adminToken) {
    this(store, adminToken, null);
  }

  public Access(ServerStore store, String adminToken, @Nullable IdentityProvider identityProvider) {
    this.identityProvider = identityProvider;
    this.store = store;
    adminDigest = Secrets.digest(adminToken);
  }

  /** For reading, once the caller is known to have {@link Permission#READ}. */
  public ServerStore store() {
    return store;
  }

  public Optional<IdentityProvider> findIdentityProvider() {
    return Optional.ofNullable(identityProvider);
  }

  /**
   * As {@link #authenticate}, for a bearer token, which may also be the identity provider's JWT.
   *
   * @throws BelfryException DENIED, with the cause, for a JWT that is not valid
   */
  public Optional<Caller> authenticateBearer(String token) {
    return isJwt(token)
        ? Optional.of(requireNonNull(identityProvider).authenticateJwt(token))
        : authenticate(token);
  }

  /** Whether the identity provider checks {@code token}, and not the store. */
  public boolean isJwt(String token) {
    // Of Belfry's own tokens, only the admin token can contain a dot.
    return identityProvider != null
        && token.contains(".")
        && !MessageDigest.isEqual(Secrets.digest(token), adminDigest);
  }

  /**
   * Returns the caller that {@code secret} identifies, or empty if it is unknown, revoked or
   * expired.
   */
  public Optional<Caller> authenticate(String secret) {
    return authenticateDigest(Secrets.digest(secret));
  }

  /**
   * As {@link #authenticate}, for a session that has kept only the {@link Secrets#digest}. Secrets
   * are only ever compared as digests, so the timing of the comparison reveals nothing about them.
   */
  public Optional<Caller> authenticateDigest(byte[] digest) {
    if (MessageDigest.isEqual(digest, adminDigest)) {
      return Optional.of(Caller.ADMIN);
    }
    String key = HexFormat.of().formatHex(digest);
    long now = System.nanoTime();
    CachedToken known = tokenCache.get(key);
    if (known != null && isFresh(known, now)) {
      return Optional.of(known.caller());
    }
    tokenCache.values().removeIf(each -> !isFresh(each, now));
    Optional<Caller> found = store.tokens().find(digest).map(Caller::of);
    found.ifPresent(caller -> {
      tokenCache.put(key, new CachedToken(caller, now));
      recordUse(key, caller.name(), now);
    });
    return found;
  }

  /** The write is asynchronous, so that reads go on while the database cannot commit. */
  private void recordUse(String key, String tokenName, long now) {
    useRecordedAtNanos.values().removeIf(time -> now - time >= USE_RECORDING_INTERVAL.toNanos());
    if (useRecordedAtNanos.putIfAbsent(key, now) == null) {
      Thread.startVirtualThread(() -> {
        try {
          store.tokens().recordUse(tokenName);
        } catch (BelfryException e) {
          LOG.warn("The use of token {} was not recorded: {}", tokenName, e.getMessage());
        }
      });
    }
  }

  private static boolean isFresh(CachedToken known, long now) {
    return now - known.loadedAtNanos() < REVOCATION_DELAY.toNanos();
  }

  /** Each of these operations is a transaction of its own. */
  public Operations operations(Caller caller) {
    return new Operations(new AuditedExecutor(store, caller, false));
  }

  /** Runs several operations as one transaction. It is run again if it loses a deadlock. */
  public <T> T runInTransaction(Caller caller, BiFunction<Operations, ServerStore, T> work) {
    return store.inTransaction(view -> work.apply(operationsIn(view, caller), view));
  }

  static Operations operationsIn(ServerStore transaction, Caller caller) {
    return new Operations(new AuditedExecutor(transaction, caller, true));
  }
}
