package dev.belfry.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;

/**
 * The training run for the launcher's AOT cache. It runs the short commands against a stub server
 * of its own on loopback, so that the JVM records the classes that they load and link.
 */
public final class StartupTraining {
  private static final String JOBS_FILE =
      "jobs: [{name: a, http: 'http://localhost/', triggers: [{cron: '@daily'}, {every: 5m}]}]";

  /** The stub answers these in full. */
  private static final List<String> LIST_COMMANDS =
      List.of(
          "jobs",
          "jobs --json",
          "runs --from 2000-01-01",
          "nodes",
          "queues",
          "alerts",
          "audit",
          "token list",
          "next @daily",
          "--help");

  /** These load their own classes, and may then fail on the stub's reply. */
  private static final List<String> OTHER_COMMANDS =
      List.of(
          "export",
          "apply -",
          "run a",
          "logs 1",
          "pause a",
          "cancel 1",
          "retry 1",
          "settle 1 failed",
          "delete a");

  private StartupTraining() {}

  static void main() throws IOException {
    train();
  }

  /** Returns the list commands that failed, which a test expects to be none. */
  static List<String> train() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext("/", StartupTraining::sendResponse);
    server.start();
    try {
      String url = "http://127.0.0.1:" + server.getAddress().getPort();
      Map<String, String> environment = Map.of("BELFRY_URL", url, "BELFRY_TOKEN", "training");
      OTHER_COMMANDS.forEach(command -> runCommand(command, environment));
      return LIST_COMMANDS.stream()
          .filter(command -> runCommand(command, environment) != 0)
          .toList();
    } finally {
      server.stop(0);
    }
  }

  private static int runCommand(String command, Map<String, String> environment) {
    PrintWriter discarded = new PrintWriter(Writer.nullWriter());
    InputStream input = new ByteArrayInputStream(JOBS_FILE.getBytes(UTF_8));
    return Main.run(command.split(" "), environment, input, discarded, discarded);
  }

  /** Answers with the sample that is named after the path's last segment, or with an empty list. */
  private static void sendResponse(HttpExchange exchange) throws IOException {
    String name = exchange.getRequestURI().getPath().replaceFirst(".*/", "");
    try (exchange;
        InputStream sample =
            StartupTraining.class.getResourceAsStream("training/" + name + ".json")) {
      exchange.getRequestBody().readAllBytes();
      exchange.sendResponseHeaders(200, 0);
      exchange
          .getResponseBody()
          .write(sample == null ? "{\"items\": []}".getBytes(UTF_8) : sample.readAllBytes());
    }
  }
}
