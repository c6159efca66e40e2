package dev.belfry.server.access;

import java.net.URI;
import java.time.Duration;
import java.util.Set;

/**
 * Authenticates callers that have no token of Belfry's. Each method throws with reason DENIED for a
 * credential that is not valid, and UNAVAILABLE if the provider does not answer. Thread-safe.
 */
public interface IdentityProvider {
  /** Where the provider sends a browser back to. */
  String CALLBACK_PATH = "/sign-in/callback";

  /** Sends a browser to the provider. */
  String BEGIN_PATH = "/sign-in/oidc";

  Set<String> SIGN_IN_PATHS = Set.of(BEGIN_PATH, CALLBACK_PATH);

  /** Returns the caller of a JWT. It has no grant if none of its claims is mapped. */
  Caller authenticateJwt(String jwt);

  /** Whether it is configured for the dashboard. */
  boolean supportsSignIn();

  /** The {@code state} parameter of the sign-in that {@code secret} began. */
  String getState(String secret);

  /**
   * Returns the provider's page for a sign-in. Only the browser keeps {@code secret}, so any server
   * can complete it.
   */
  URI beginSignIn(String secret);

  /** Redeems the authorization code, and returns the identity to store with the session. */
  String completeSignIn(String secret, String code);

  /** Returns the caller of a stored identity, by the mapping that is configured now. */
  Caller resolveIdentity(String identity);

  Duration getSessionDuration();
}
