package dev.belfry.server.oidc;

import dev.belfry.server.access.IdentityProvider;
import dev.belfry.server.builtin.Urls;
import dev.belfry.server.document.Fields;
import dev.belfry.server.document.Value;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The key {@code oidc} of a node's configuration. */
public final class OidcSettings {
  private static final List<String> SIGN_IN_KEYS =
      List.of("client-secret", "public-url", "scopes", "session-duration");
  private static final List<String> DEFAULT_SCOPES = List.of("openid", "profile", "email");
  private static final Duration DEFAULT_SESSION_DURATION = Duration.ofHours(1);

  /** The dashboard's registration at the provider. Without a secret it is a public client. */
  record Client(String id, @Nullable String secret, URI redirectUri, List<String> scopes) {
    @Override
    public String toString() {
      return id;
    }
  }

  final String issuer;

  /** Null if only bearer tokens are accepted. */
  final @Nullable Client client;

  /** Null if bearer tokens are not accepted. */
  final @Nullable String audience;

  final String nameClaim;
  final Duration sessionDuration;
  final List<RoleMapping> mappings;

  /** {@code secretReader} resolves a mapping with the key "env" or "file". */
  public OidcSettings(Value value, Function<Fields, String> secretReader) {
    Fields fields =
        value.fields(
            Stream.concat(
                    Stream.of("issuer", "client-id", "audience", "name-claim", "roles"),
                    SIGN_IN_KEYS.stream())
                .toList());
    issuer = fields.get("issuer").as(text -> parseBaseUrl(text).toString());
    audience = fields.find("audience").map(Value::name).orElse(null);
    client = fields.has("client-id") ? readClient(fields, secretReader) : null;
    if (client == null) {
      fields.refuse("needs 'client-id'", SIGN_IN_KEYS);
      if (audience == null) {
        throw value.error(
            "give 'client-id' for the dashboard, 'audience' for bearer tokens, or both");
      }
    }
    if (client != null && client.id().equals(audience)) {
      throw fields
          .get("audience")
          .error("must differ from 'client-id', or an ID token would be a valid bearer token");
    }
    nameClaim = fields.find("name-claim").map(Value::name).orElse("email");
    sessionDuration =
        fields.find("session-duration").map(Value::span).orElse(DEFAULT_SESSION_DURATION);
    mappings = fields.items("roles").stream().map(RoleMapping::read).toList();
    if (mappings.isEmpty()) {
      throw value.error("'roles' must map at least one claim to a role, or nobody has access");
    }
  }

  private static Client readClient(Fields fields, Function<Fields, String> secretReader) {
    URI publicUrl = fields.get("public-url").as(OidcSettings::parseBaseUrl);
    if (!publicUrl.getPath().matches("/?")) {
      throw fields.get("public-url").error("must have no path, as the dashboard is served at /");
    }
    List<String> scopes =
        fields.has("scopes")
            ? fields.items("scopes").stream().map(Value::name).toList()
            : DEFAULT_SCOPES;
    return new Client(
        fields.get("client-id").name(),
        fields
            .find("client-secret")
            .map(source -> secretReader.apply(source.fields(List.of("env", "file"))))
            .orElse(null),
        publicUrl.resolve(IdentityProvider.CALLBACK_PATH),
        Stream.concat(Stream.of("openid"), scopes.stream()).distinct().toList());
  }

  private static URI parseBaseUrl(String text) {
    URI url = requireSecure(URI.create(text));
    if (url.getRawQuery() != null || url.getRawFragment() != null || url.getRawUserInfo() != null) {
      throw new IllegalArgumentException("the URL must have no user, query or fragment");
    }
    return url;
  }

  /** Throws IllegalArgumentException unless {@code url} uses TLS or stays on this machine. */
  static URI requireSecure(@Nullable URI url) {
    boolean isSecure =
        url != null
            && url.getHost() != null
            && ("https".equals(url.getScheme())
                || ("http".equals(url.getScheme()) && Urls.isLoopback(url.getHost())));
    if (url == null || !isSecure) {
      throw new IllegalArgumentException(
          "expected an https URL, or an http one on loopback, but got " + url);
    }
    return url;
  }

  public Stream<String> listSecrets() {
    return Stream.ofNullable(client == null ? null : client.secret());
  }
}
