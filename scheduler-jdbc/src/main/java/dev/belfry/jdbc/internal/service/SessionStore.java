package dev.belfry.jdbc.internal.service;

import java.time.Duration;
import java.util.Optional;

/** Dashboard sessions. They are stored, so that every server accepts a session cookie. */
public interface SessionStore {
  /** Who has signed in. */
  sealed interface Owner {
    /** The holder of the token whose secret has this hash. */
    record TokenHolder(String tokenHash) implements Owner {}

    /** A user of the identity provider. */
    record User(String identity) implements Owner {}
  }

  /** Maps the cookie with {@code hash} to {@code owner}, for {@code maxAge}. */
  void open(String hash, Owner owner, Duration maxAge);

  /** Returns empty if the session is unknown, expired or closed. */
  Optional<Owner> findOwner(String hash);

  void close(String hash);
}
