package dev.belfry.server.oidc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWT;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import dev.belfry.internal.json.Json;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import dev.belfry.server.access.Caller;
import dev.belfry.server.access.IdentityProvider;
import dev.belfry.server.access.Secrets;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * An OpenID Connect provider: the authorization code flow with PKCE, and JWTs as bearer tokens.
 *
 * <p>A sign-in's state, nonce and code verifier are digests of one secret in a cookie. So servers
 * share nothing, and a visitor who has not signed in stores nothing.
 */
public final class OidcProvider implements IdentityProvider {
  /** A user, with those of their claims that a mapping names. */
  private record Identity(
      String issuer, String subject, String name, List<RoleMapping.ClaimValue> claims) {}

  @FunctionalInterface
  private interface Validation {
    JWTClaimsSet getValidClaims()
        throws BadJOSEException, JOSEException, ParseException, java.text.ParseException;
  }

  private final OidcSettings settings;
  private final Discovery discovery;

  /** Makes no request yet. */
  public OidcProvider(OidcSettings settings) {
    this.settings = settings;
    discovery = new Discovery(settings.issuer);
  }

  @Override
  public Caller authenticateJwt(String jwt) {
    if (settings.audience == null) {
      throw createDeniedError(
          "This server takes no JWT as a bearer token, as 'oidc' has no 'audience'");
    }
    DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
    processor.setJWSTypeVerifier(
        new DefaultJOSEObjectTypeVerifier<>(
            JOSEObjectType.JWT,
            new JOSEObjectType("at+jwt"),
            new JOSEObjectType("application/at+jwt"),
            null));
    processor.setJWSKeySelector(discovery.getEndpoints().keys());
    processor.setJWTClaimsSetVerifier(
        new DefaultJWTClaimsVerifier<>(
            settings.audience,
            new JWTClaimsSet.Builder().issuer(settings.issuer).build(),
            Set.of("sub", "exp")));
    return toCaller(validate(() -> rejectIdToken(processor.process(jwt, null))));
  }

  /**
   * A provider can add the API's audience to the ID token of a sign-in, which always has a nonce.
   */
  private JWTClaimsSet rejectIdToken(JWTClaimsSet claims) throws BadJOSEException {
    if (settings.client != null
        && claims.getAudience().contains(settings.client.id())
        && claims.getClaim("nonce") != null) {
      throw new BadJOSEException("it is an ID token, and not an access token");
    }
    return claims;
  }

  @Override
  public boolean supportsSignIn() {
    return settings.client != null;
  }

  @Override
  public String getState(String secret) {
    return derive("state", secret);
  }

  private static Nonce getNonce(String secret) {
    return new Nonce(derive("nonce", secret));
  }

  private static CodeVerifier getCodeVerifier(String secret) {
    return new CodeVerifier(derive("verifier", secret));
  }

  private static String derive(String purpose, String secret) {
    return HexFormat.of().formatHex(Secrets.digest(purpose + " " + secret));
  }

  @Override
  public URI beginSignIn(String secret) {
    OidcSettings.Client client = requireNonNull(settings.client);
    return new AuthenticationRequest.Builder(
            ResponseType.CODE,
            Scope.parse(client.scopes()),
            new ClientID(client.id()),
            client.redirectUri())
        .endpointURI(discovery.getEndpoints().metadata().getAuthorizationEndpointURI())
        .state(new State(getState(secret)))
        .nonce(getNonce(secret))
        .codeChallenge(getCodeVerifier(secret), CodeChallengeMethod.S256)
        .build()
        .toURI();
  }

  @Override
  public String completeSignIn(String secret, String code) {
    OidcSettings.Client client = requireNonNull(settings.client);
    JWT idToken =
        redeem(
            client,
            new AuthorizationCodeGrant(
                new AuthorizationCode(code), client.redirectUri(), getCodeVerifier(secret)));
    IDTokenValidator validator =
        new IDTokenValidator(
            new Issuer(settings.issuer),
            new ClientID(client.id()),
            discovery.getEndpoints().keys(),
            null);
    return Json.write(
        validate(() -> validator.validate(idToken, getNonce(secret)).toJWTClaimsSet()));
  }

  private JWT redeem(OidcSettings.Client client, AuthorizationCodeGrant grant) {
    HTTPRequest request = createTokenRequest(client, grant).toHTTPRequest();
    request.setConnectTimeout(Discovery.TIMEOUT_MILLIS);
    request.setReadTimeout(Discovery.TIMEOUT_MILLIS);
    request.setFollowRedirects(false);
    TokenResponse response;
    try {
      response = OIDCTokenResponseParser.parse(request.send());
    } catch (IOException | ParseException e) {
      throw discovery.reportOutage(e);
    }
    if (!(response instanceof OIDCTokenResponse success)) {
      ErrorObject error = response.toErrorResponse().getErrorObject();
      throw createDeniedError(
          "The identity provider refused the sign-in: "
              + requireNonNullElse(error.getCode(), "status " + error.getHTTPStatusCode()));
    }
    JWT idToken = success.getOIDCTokens().getIDToken();
    if (idToken == null) {
      throw createDeniedError("The identity provider sent no ID token");
    }
    return idToken;
  }

  private TokenRequest createTokenRequest(
      OidcSettings.Client client, AuthorizationCodeGrant grant) {
    OIDCProviderMetadata metadata = discovery.getEndpoints().metadata();
    URI endpoint = metadata.getTokenEndpointURI();
    ClientID id = new ClientID(client.id());
    if (client.secret() == null) {
      return new TokenRequest.Builder(endpoint, id, grant).build();
    }
    List<ClientAuthenticationMethod> methods = metadata.getTokenEndpointAuthMethods();
    Secret secret = new Secret(client.secret());
    return new TokenRequest.Builder(
            endpoint,
            methods == null || methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC)
                ? new ClientSecretBasic(id, secret)
                : new ClientSecretPost(id, secret),
            grant)
        .build();
  }

  private Identity validate(Validation validation) {
    try {
      return toIdentity(Json.read(validation.getValidClaims().toString(), JsonNode.class));
    } catch (RateLimitReachedException e) {
      throw createDeniedError("The JWT is not valid: the identity provider does not list its key");
    } catch (KeySourceException e) {
      throw discovery.reportOutage(e);
    } catch (BadJOSEException | JOSEException | ParseException | java.text.ParseException e) {
      throw createDeniedError("The JWT is not valid: " + e.getMessage());
    }
  }

  private Identity toIdentity(JsonNode claims) {
    String subject = claims.path("sub").asString("");
    if (subject.isBlank()) {
      throw createDeniedError("The JWT is not valid: its claim sub is empty");
    }
    String name = claims.path(settings.nameClaim).stringValue("");
    boolean isUnverified =
        settings.nameClaim.equals("email") && !claims.path("email_verified").asBoolean(true);
    return new Identity(
        settings.issuer,
        subject,
        requireNonNull(
            Limits.truncate(
                name.isBlank() || isUnverified ? subject : name, Limits.MAX_NAME_LENGTH)),
        settings.mappings.stream()
            .map(RoleMapping::claim)
            .distinct()
            .filter(claim -> claim.isIn(claims))
            .toList());
  }

  @Override
  public Caller resolveIdentity(String identity) {
    return toCaller(Json.read(identity, Identity.class));
  }

  private Caller toCaller(Identity identity) {
    return new Caller(
        Caller.OIDC_PREFIX + identity.name(),
        Caller.OIDC_PREFIX + identity.issuer() + " " + identity.subject(),
        settings.mappings.stream()
            .filter(mapping ->
                identity.issuer().equals(settings.issuer)
                    && identity.claims().contains(mapping.claim()))
            .flatMap(mapping -> mapping.grants().stream())
            .distinct()
            .toList());
  }

  @Override
  public Duration getSessionDuration() {
    return settings.sessionDuration;
  }

  private static BelfryException createDeniedError(String message) {
    return new BelfryException(BelfryException.Reason.DENIED, message);
  }
}
