package dev.belfry.server.access;

import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import dev.belfry.model.Token;
import dev.belfry.model.TokenRequest;
import java.util.List;
import java.util.Locale;

/** Creates, lists and revokes tokens. Each call needs an admin of the whole cluster. */
public final class TokenOperations {
  private final AuditedExecutor auditor;

  TokenOperations(AuditedExecutor auditor) {
    this.auditor = auditor;
  }

  /** Throws with reason EXISTS if the name is taken. */
  public Token.Issued create(TokenRequest request) {
    return auditor.call(
        Permission.ADMINISTER,
        (view, audit) -> {
          String name = request.name();
          requireUnreserved(Limits.checkName("token's name", name));
          var _ = Grant.listFor(request.role(), request.groups(), request.queues());
          String secret = Secrets.generate();
          Token token =
              view.tokens()
                  .add(request, Secrets.digest(secret), auditor.caller().name())
                  .orElseThrow(() -> createExistsError("Token " + name + " exists already"));
          audit.recordEdit("Token " + name, null, token);
          return new Token.Issued(token, secret);
        });
  }

  private static void requireUnreserved(String name) {
    String normalized = name.strip().toLowerCase(Locale.ROOT);
    if (normalized.equals(Caller.ADMIN.name())) {
      throw createExistsError("The name \"admin\" belongs to the server's own token");
    }
    if (normalized.equals(Caller.SERVE.name())) {
      throw createExistsError(
          "The name \"serve\" is reserved for a starting server in the audit log");
    }
    if (normalized.startsWith(Caller.OIDC_PREFIX)) {
      throw createExistsError(
          "Names that begin with \"oidc:\" are reserved for the identity provider's users in the audit log");
    }
  }

  private static BelfryException createExistsError(String message) {
    return new BelfryException(BelfryException.Reason.EXISTS, message);
  }

  /** Throws with reason NOT_FOUND if there is no such token. */
  public void revoke(String name) {
    auditor.run(
        Permission.ADMINISTER,
        (view, audit) -> {
          if (Limits.checkName("token's name", name).equals(Caller.ADMIN.name())) {
            throw BelfryException.conflict(
                "The server's own token cannot be revoked; restart the servers with another BELFRY_TOKEN");
          }
          Token token =
              view.tokens()
                  .remove(name)
                  .orElseThrow(() -> BelfryException.notFound("Token " + name));
          audit.record("revoke", "Token " + name, token, null);
        });
  }

  public List<Token> list() {
    auditor.caller().requireUnlimited(Permission.ADMINISTER);
    return auditor.store().tokens().list();
  }
}
