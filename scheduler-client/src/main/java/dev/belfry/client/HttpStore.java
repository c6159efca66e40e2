package dev.belfry.client;

import dev.belfry.client.wire.Bodies;
import dev.belfry.model.AuditEntry;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Role;
import dev.belfry.model.Token;
import dev.belfry.model.TokenRequest;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Definitions;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.Instances;
import dev.belfry.spi.StepJournal;
import dev.belfry.spi.Store;
import dev.belfry.store.Catalog;
import dev.belfry.store.Cluster;
import dev.belfry.store.Runs;
import dev.belfry.store.Steps;
import dev.belfry.store.Timers;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's store, through the REST API of its servers. Thread-safe. It throws what the server's
 * store threw, DENIED for a call that the token does not allow, and UNAVAILABLE once every server
 * has failed for as long as {@link ClientSettings#patience} allows.
 */
public final class HttpStore implements Store {
  private final Transport transport;
  private final Dispatch dispatch;
  private final RequestCoalescer coalescer;
  private volatile @Nullable String name;

  private HttpStore(ClientSettings settings) {
    transport = new Transport(settings);
    dispatch = new HttpDispatch(transport);
    coalescer = new RequestCoalescer(transport);
  }

  /** Makes no call yet. {@code urls} are comma-separated. */
  public static HttpStore open(String urls, String token) {
    return open(new ClientSettings(urls, token));
  }

  /** Makes no call yet. */
  public static HttpStore open(ClientSettings settings) {
    return new HttpStore(settings);
  }

  @Override
  public String name() {
    String known = name;
    if (known == null) {
      known = transport.fetch(Request.get("/cluster"), Bodies.ClusterInfo.class).name();
      name = known;
    }
    return known;
  }

  @Override
  public Definitions definitions() {
    return new HttpDefinitions(transport, coalescer);
  }

  @Override
  public Catalog catalog() {
    return new HttpCatalog(transport);
  }

  @Override
  public Runs runs() {
    return new HttpRuns(transport);
  }

  @Override
  public Timers timers() {
    return new HttpTimers(transport, coalescer);
  }

  @Override
  public Cluster cluster() {
    return new HttpCluster(transport, coalescer);
  }

  @Override
  public Dispatch dispatch() {
    return dispatch;
  }

  @Override
  public Steps steps() {
    return new HttpSteps(transport);
  }

  @Override
  public StepJournal stepJournal() {
    return new HttpStepJournal(transport);
  }

  @Override
  public Instances instances() {
    return new HttpInstances(transport);
  }

  @Override
  public void probe() {
    transport.send(Request.get("/cluster").withRetryPolicy(Request.RetryPolicy.EACH_SERVER));
  }

  /** Creates a token, or throws with reason EXISTS if the name is taken. Needs an admin. */
  public Token.Issued createToken(String tokenName, Role role) {
    return createToken(TokenRequest.of(tokenName, role));
  }

  /** As {@link #createToken(String, Role)}, with a scope or an expiry. */
  public Token.Issued createToken(TokenRequest token) {
    while (true) {
      Request request = Request.write("POST", "/tokens").body(token);
      Bodies.NewToken created = transport.fetch(request, Bodies.NewToken.class);
      if (created.secret() != null) {
        return new Token.Issued(created.token(), created.secret());
      }
      revokeToken(token.name()); // Its secret was in a reply that got lost.
    }
  }

  /** In order of name, without the servers' own admin token. Needs an admin. */
  public List<Token> tokens() {
    return transport.list(Request.get("/tokens"), Token.class);
  }

  /** Revokes a token, or throws with reason NOT_FOUND. Needs an admin. */
  public void revokeToken(String tokenName) {
    transport.send(Request.write("DELETE", "/tokens/{}", tokenName));
  }

  /** Newest first. For the next page, pass the last id as {@code before}. Needs an admin. */
  public List<AuditEntry> audit(@Nullable Long before, int limit) {
    return transport.listPages(() -> Request.get("/audit"), before, limit, AuditEntry.class);
  }

  @Override
  public Store within(Connection connection) {
    throw noTransactionError();
  }

  @Override
  public Optional<Connection> findCallerConnection() {
    return Optional.empty();
  }

  @Override
  public void completeIn(Connection connection, Completion completion) {
    throw noTransactionError();
  }

  static BelfryException noTransactionError() {
    return BelfryException.invalid(
        "A client over HTTP cannot join a database transaction; use BelfrySchedulerFactory for that");
  }

  @Override
  public void close() {
    transport.close();
  }
}
