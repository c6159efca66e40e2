package dev.belfry.jdbc.internal.service;

import dev.belfry.model.Token;
import dev.belfry.model.TokenRequest;
import java.util.List;
import java.util.Optional;

/** API tokens, indexed by the digests of their secrets. */
public interface TokenStore {
  /** Returns empty if a token with its name exists. */
  Optional<Token> add(TokenRequest request, byte[] digest, String createdBy);

  /** Returns empty if the token is unknown or has expired. */
  Optional<Token> find(byte[] digest);

  /** Sets the time of the token's last use to now. */
  void recordUse(String name);

  /** In order of name. */
  List<Token> list();

  /** Returns the removed token, or empty if there was none. */
  Optional<Token> remove(String name);
}
