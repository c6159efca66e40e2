package dev.belfry.server.dashboard.web;

import dev.belfry.jdbc.internal.service.SessionStore;
import dev.belfry.jdbc.internal.service.SessionStore.Owner;
import dev.belfry.server.access.Access;
import dev.belfry.server.access.Caller;
import dev.belfry.server.access.Permission;
import dev.belfry.server.access.Secrets;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;

/**
 * Maps a session cookie to an access token, or to a user of the identity provider. The cookie is a
 * separate secret, so it never reveals the token.
 */
public final class Sessions {
  private static final Duration MAX_AGE = Duration.ofHours(12);
  private static final String COOKIE = "session";

  /** Each form must send {@code csrfToken} back. Another site cannot know it. */
  record Session(Caller caller, String csrfToken) {
    boolean isValidCsrfToken(String given) {
      return MessageDigest.isEqual(Secrets.digest(csrfToken), Secrets.digest(given));
    }
  }

  private final Access access;
  private final SessionStore sessionStore;

  Sessions(Access access) {
    this.access = access;
    sessionStore = access.store().sessions();
  }

  void open(PageContext context, String token) {
    open(context, new Owner.TokenHolder(hash(token)), MAX_AGE);
  }

  void open(PageContext context, Owner owner, Duration maxAge) {
    String secret = Secrets.generate();
    sessionStore.open(hash(secret), owner, maxAge);
    context.cookies().set(COOKIE, secret, maxAge);
  }

  /**
   * Empty once it has expired, its token has expired or been revoked, or its user has lost their
   * roles.
   */
  Optional<Session> find(PageContext context) {
    String secret = context.cookies().get(COOKIE);
    return secret.isEmpty()
        ? Optional.empty()
        : sessionStore
            .findOwner(hash(secret))
            .flatMap(this::findCaller)
            .filter(caller -> caller.hasPermission(Permission.READ))
            .map(caller -> new Session(caller, hash("form " + secret)));
  }

  private Optional<Caller> findCaller(Owner owner) {
    return switch (owner) {
      case Owner.TokenHolder(String hash) ->
          access.authenticateDigest(HexFormat.of().parseHex(hash));
      case Owner.User(String identity) ->
          access.findIdentityProvider().map(provider -> provider.resolveIdentity(identity));
    };
  }

  void close(PageContext context) {
    sessionStore.close(hash(context.cookies().get(COOKIE)));
    context.cookies().remove(COOKIE);
  }

  public static String hash(String text) {
    return HexFormat.of().formatHex(Secrets.digest(text));
  }
}
