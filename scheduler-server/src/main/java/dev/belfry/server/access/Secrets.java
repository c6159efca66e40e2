package dev.belfry.server.access;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;

/** Generates and hashes the secrets of tokens. With 256 random bits, they need no slow hash. */
public final class Secrets {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Secrets() {}

  public static String generate() {
    byte[] bits = new byte[32];
    RANDOM.nextBytes(bits);
    return "belfry_" + Base64.getUrlEncoder().withoutPadding().encodeToString(bits);
  }

  /** The SHA-256 of the text. */
  public static byte[] digest(String text) {
    return digest(text, new byte[0]);
  }

  /** The SHA-256 of the text followed by the bytes. */
  public static byte[] digest(String text, byte[] more) {
    try {
      MessageDigest sha = MessageDigest.getInstance("SHA-256");
      sha.update(text.getBytes(StandardCharsets.UTF_8));
      return sha.digest(more);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
