package dev.belfry.client;

import dev.belfry.model.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * How to reach the servers. Each method checks its value at once, throws {@link
 * IllegalArgumentException}, and returns this object.
 */
public final class ClientSettings {
  final List<String> urls;
  final Supplier<String> token;
  Duration patience = Duration.ofSeconds(30);
  @Nullable SSLContext tls;

  /** {@code urls} are those of one cluster's servers, comma-separated, and tried in that order. */
  public ClientSettings(String urls, String token) {
    this(urls, supplyConstant(token));
  }

  /**
   * For a token that changes, such as an identity provider's JWT. {@code token} is called for each
   * request, from any thread, so it should cache its result.
   */
  public ClientSettings(String urls, Supplier<String> token) {
    this.urls =
        Arrays.stream(urls.split(","))
            .map(String::strip)
            .filter(url -> !url.isEmpty())
            .map(ClientSettings::validateUrl)
            .toList();
    if (this.urls.isEmpty()) {
      throw new IllegalArgumentException("urls contains no server URL");
    }
    this.token = token;
  }

  private static Supplier<String> supplyConstant(String token) {
    if (token == null || !token.strip().matches("[!-~]+")) {
      throw new IllegalArgumentException(
          "The token is empty, or holds more than visible ASCII characters");
    }
    String stripped = token.strip();
    return () -> stripped;
  }

  private static String validateUrl(String url) {
    if (url.contains("@") || url.contains("?") || url.contains("#")) {
      throw new IllegalArgumentException(
          "A server's URL takes no user, password, query or fragment");
    }
    if (!url.matches("(?i)https?://.+") || URI.create(url).getHost() == null) {
      throw new IllegalArgumentException(
          "A server's URL reads like http://localhost:7700, not " + url);
    }
    return url.replaceAll("/+$", "");
  }

  /**
   * The retry timeout: how long a failing call is retried; zero tries each server once. Default: 30
   * s.
   */
  public ClientSettings patience(Duration length) {
    if (!length.isZero()) {
      Limits.checkDuration("patience", length);
    }
    patience = length;
    return this;
  }

  /** Trusts the certificates in a PEM file, such as a private CA's, and no others. */
  public ClientSettings trust(Path certificates) {
    try (InputStream in = Files.newInputStream(certificates)) {
      KeyStore trusted = KeyStore.getInstance("PKCS12");
      trusted.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        trusted.setCertificateEntry("ca" + trusted.size(), certificate);
      }
      if (trusted.size() == 0) {
        throw new IllegalArgumentException(certificates + " holds no certificate");
      }
      TrustManagerFactory managers =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      managers.init(trusted);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, managers.getTrustManagers(), null);
      return tls(context);
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalArgumentException(
          "Cannot read certificates from " + certificates + ": " + e, e);
    }
  }

  /** Sets up TLS in any other way. Default: the JVM's trust store. */
  public ClientSettings tls(SSLContext context) {
    tls = context;
    return this;
  }
}
