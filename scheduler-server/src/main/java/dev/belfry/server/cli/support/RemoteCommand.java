package dev.belfry.server.cli.support;

import dev.belfry.client.ClientSettings;
import dev.belfry.client.HttpStore;
import dev.belfry.client.wire.Wire;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.server.builtin.Urls;
import dev.belfry.server.serve.Environment;
import dev.belfry.server.serve.HomeDirectory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that calls a server. */
public abstract class RemoteCommand extends LocalCommand implements AutoCloseable {
  public static final int DEFAULT_PORT = 7700;
  public static final String DEFAULT_URL = "http://127.0.0.1:" + DEFAULT_PORT;

  public static final Pattern LOOPBACK_URL =
      Pattern.compile("(?i)\\s*https?://" + Urls.LOOPBACK + "(:\\d+)?(/.*)?\\s*");

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "Servers, comma-separated. Default: BELFRY_URL, or " + DEFAULT_URL + ".")
  private @Nullable String url;

  @Option(
      names = "--ca",
      paramLabel = "FILE",
      description = "Trust the certificates in this PEM file. Default: BELFRY_CA.")
  private @Nullable Path ca;

  @Option(names = "--json", description = "Print JSON.")
  public boolean json;

  private @Nullable HttpStore store;

  /** Building Jackson's readers takes about as long as parsing the options and connecting. */
  public static void prepareReadersInBackground() {
    Thread.ofPlatform()
        .daemon()
        .start(() ->
            List.of(StoredJob.class, StoredTrigger.class)
                .forEach(item -> Wire.MAPPER.readerFor(Wire.pageOf(item))));
  }

  /** Connects when first called, so that a command can check its own input before. */
  public final HttpStore store() {
    if (store == null) {
      Environment environment = getContext().getEnvironment();
      String urls = url != null ? url : environment.get("BELFRY_URL").orElse(DEFAULT_URL);
      // The URL is checked first, as a wrong one also hides the local token.
      new ClientSettings(urls, "unused");
      ClientSettings settings =
          new ClientSettings(
              urls, environment.get("BELFRY_TOKEN").orElseGet(() -> readLocalToken(urls)));
      Optional.ofNullable(ca)
          .or(() -> environment.get("BELFRY_CA").map(Path::of))
          .ifPresent(settings::trust);
      store = HttpStore.open(settings);
    }
    return store;
  }

  /** At exit the JVM would wait 300 ms for the HTTP client's selector thread. */
  @Override
  public final void close() {
    if (store != null) {
      store.close();
    }
  }

  private String readLocalToken(String urls) {
    HomeDirectory home = HomeDirectory.of(getContext().getEnvironment());
    if (!Stream.of(urls.split(",")).allMatch(LOOPBACK_URL.asMatchPredicate())) {
      throw BelfryException.invalid(
          "Set BELFRY_TOKEN: the token in BELFRY_HOME goes only to this machine");
    }
    return home.readToken()
        .orElseThrow(() ->
            BelfryException.invalid(
                "There is no token in "
                    + home.getTokenFile()
                    + ". Start belfry serve, or set BELFRY_TOKEN"));
  }

  public final NameResolver getNames() {
    return new NameResolver(store().catalog());
  }

  /**
   * Fetches up to {@code limit} items, and prints a notice if there are more.
   *
   * @param order for the notice, such as "newest"
   * @param fetchPage takes the last item so far, or null, and the page size
   */
  public final <T> List<T> fetchPages(
      int limit, String order, BiFunction<@Nullable T, Integer, List<T>> fetchPage) {
    if (limit < 1) {
      throw usageError("--limit must be at least 1, not " + limit);
    }
    List<T> items = new ArrayList<>();
    for (boolean more = true; more && items.size() <= limit; ) {
      int size = (int) Math.min(Limits.MAX_PAGE_SIZE, limit + 1L - items.size());
      List<T> page = fetchPage.apply(items.isEmpty() ? null : items.getLast(), size);
      items.addAll(page);
      more = page.size() == size;
    }
    if (items.size() > limit) {
      items.removeLast();
      printNotice("These are the " + order + " " + limit + ". Use --limit for more.");
    }
    return items;
  }

  /** Prints a result as JSON or as a line of text. */
  public final int printResult(Object result, String line) {
    if (json) {
      printJson(result);
    } else {
      printLine(line);
    }
    return OK;
  }

  /** Prints a list as JSON or as a table. */
  public final <T> int printList(List<T> items, String headings, Function<T, List<?>> row) {
    if (json) {
      printJson(items);
    } else {
      TextTable.formatLines(List.of(headings.split(" ")), items.stream().map(row).toList())
          .forEach(this::printLine);
    }
    return OK;
  }

  public final void printJson(Object result) {
    getOut().println(Wire.text(result));
  }

  /** Waits between two polls of work in progress. */
  public static void sleepPollInterval() throws InterruptedException {
    Thread.sleep(250);
  }
}
