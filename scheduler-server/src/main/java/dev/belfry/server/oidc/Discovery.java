package dev.belfry.server.oidc;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.JWSKeySelector;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import dev.belfry.model.BelfryException;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the provider's endpoints at their first use, so that jobs run while the provider is down.
 * Thread-safe.
 */
final class Discovery {
  static final int TIMEOUT_MILLIS = 5_000;

  private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);

  /** Requests fail at once for this long after a failure, so that they do not queue up. */
  private static final Duration RETRY_DELAY = Duration.ofSeconds(5);

  /** A key that the provider has withdrawn is accepted for at most this long. */
  private static final Duration KEY_CACHE_TTL = Duration.ofMinutes(5);

  /** While the provider is down, its last keys are used for this long. */
  private static final Duration KEY_OUTAGE_TTL = Duration.ofHours(1);

  /** An unknown key id reloads the keys, at most twice in this time. */
  private static final Duration KEY_RELOAD_INTERVAL = Duration.ofSeconds(1);

  private static final int MAX_KEY_SET_BYTES = 1 << 20;

  /** Only asymmetric ones: with an HMAC, whoever has the client's secret could sign. */
  private static final Set<JWSAlgorithm> ALGORITHMS =
      Stream.concat(JWSAlgorithm.Family.RSA.stream(), JWSAlgorithm.Family.EC.stream())
          .collect(Collectors.toUnmodifiableSet());

  /** What the provider publishes. */
  record Endpoints(OIDCProviderMetadata metadata, JWSKeySelector<SecurityContext> keys) {}

  private final String issuer;
  private @Nullable Endpoints endpoints;
  private @Nullable Long failedAtNanos;

  Discovery(String issuer) {
    this.issuer = issuer;
  }

  /** Throws with reason UNAVAILABLE if they cannot be read. */
  synchronized Endpoints getEndpoints() {
    if (endpoints == null
        && (failedAtNanos == null || System.nanoTime() - failedAtNanos > RETRY_DELAY.toNanos())) {
      try {
        endpoints = loadEndpoints();
      } catch (GeneralException | IOException | IllegalArgumentException e) {
        failedAtNanos = System.nanoTime();
        throw reportOutage(e);
      }
    }
    if (endpoints == null) {
      throw createOutageError();
    }
    return endpoints;
  }

  private Endpoints loadEndpoints() throws GeneralException, IOException {
    OIDCProviderMetadata metadata =
        OIDCProviderMetadata.resolve(new Issuer(issuer), TIMEOUT_MILLIS, TIMEOUT_MILLIS);
    Stream.of(metadata.getAuthorizationEndpointURI(), metadata.getTokenEndpointURI())
        .filter(Objects::nonNull)
        .forEach(OidcSettings::requireSecure);
    JWKSource<SecurityContext> keys =
        JWKSourceBuilder.<SecurityContext>create(
                OidcSettings.requireSecure(metadata.getJWKSetURI()).toURL(),
                new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_KEY_SET_BYTES))
            .cache(KEY_CACHE_TTL.toMillis(), 2L * TIMEOUT_MILLIS)
            .refreshAheadCache(false)
            .rateLimited(KEY_RELOAD_INTERVAL.toMillis())
            .outageTolerant(KEY_OUTAGE_TTL.toMillis())
            .build();
    return new Endpoints(metadata, new JWSVerificationKeySelector<>(ALGORITHMS, keys));
  }

  /** Logs the cause, which a caller who has not signed in is not shown. */
  BelfryException reportOutage(Exception cause) {
    LOG.warn("The identity provider {} cannot be used: {}", issuer, cause.toString());
    return createOutageError();
  }

  private static BelfryException createOutageError() {
    return new BelfryException(
        BelfryException.Reason.UNAVAILABLE,
        "The identity provider cannot be used. The server's log has the cause");
  }
}
