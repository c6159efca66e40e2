package dev.belfry.client;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.model.BelfryException;

/** Gives a {@link Belfry} that works through servers. Started, it is a remote worker. */
public final class BelfryClient {
  private BelfryClient() {}

  /**
   * Connects, with default settings.
   *
   * @param urls one or more servers of one cluster, comma-separated
   * @throws BelfryException UNAVAILABLE if no server answers, DENIED if the token is refused
   */
  public static Belfry connect(String urls, String token) {
    return connect(urls, token, new NodeSettings());
  }

  /** As {@link #connect(String, String)}, with the settings of the worker that it can become. */
  public static Belfry connect(String urls, String token, NodeSettings node) {
    return connect(new ClientSettings(urls, token), node);
  }

  /**
   * As {@link #connect(String, String, NodeSettings)}, with a private CA or another retry timeout.
   */
  public static Belfry connect(ClientSettings client, NodeSettings node) {
    HttpStore store = HttpStore.open(client);
    store.name(); // A wrong address or token fails here, rather than at first use.
    return new BelfryScheduler(store, node, true);
  }
}
