package dev.belfry.server.serve;

import dev.belfry.NodeSettings;
import dev.belfry.client.document.TextNormalizer;
import dev.belfry.internal.json.JobDataCodec;
import dev.belfry.jdbc.ConnectionPool;
import dev.belfry.model.JobOptions;
import dev.belfry.server.builtin.Secret;
import dev.belfry.server.builtin.Urls;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.Fields;
import dev.belfry.server.document.Value;
import dev.belfry.server.oidc.OidcSettings;
import dev.belfry.server.tracing.TraceExporter;
import dev.belfry.server.tracing.TraceUrlTemplate;
import dev.belfry.server.webhook.WebhookFormat;
import dev.belfry.server.webhook.WebhookSettings;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What belongs to one node and not to the cluster: read from {@code serve --config}. */
public final class NodeConfig {
  private static final List<String> KEYS =
      List.of(
          "name",
          "workers",
          "queues",
          "virtual-threads",
          "lease",
          "drain",
          "misfire-threshold",
          "data-packages",
          "connections",
          "retention",
          "secrets",
          "allow-link-local",
          "programs",
          "environment",
          "alert-webhook",
          "oidc",
          "otlp-endpoint",
          "trace-url",
          "capture-logs");

  final NodeSettings settings = new NodeSettings();
  final Map<String, Secret> secrets = new HashMap<>();
  final List<Path> programs = new ArrayList<>();
  final Map<String, String> commandEnvironment = new HashMap<>();
  Duration drain = Duration.ofMinutes(5);
  int connections = ConnectionPool.DEFAULT_SIZE;
  boolean allowLinkLocal;
  @Nullable Duration retention;
  @Nullable WebhookSettings alertWebhook;
  @Nullable OidcSettings oidc;
  @Nullable URI otlpEndpoint;
  @Nullable TraceUrlTemplate traceUrl;

  /** Reads a file. Secrets are read now, so that a missing one stops the start. */
  public static NodeConfig read(Path file, Environment environment) {
    NodeConfig config = new NodeConfig();
    Fields fields = Document.read(file).fields(KEYS);
    config.readEngine(fields);
    config.readTelemetry(fields);
    SecretSources sources = new SecretSources(file, environment);
    config.readBuiltIns(fields, sources);
    config.oidc =
        fields.find("oidc").map(value -> new OidcSettings(value, sources::read)).orElse(null);
    return config;
  }

  public NodeSettings settings() {
    return settings;
  }

  /** How long running jobs may take to end once the node is told to stop. */
  public void drain(Duration timeout) {
    drain = timeout;
  }

  /** The secrets that this configuration holds. */
  Stream<String> listSecrets() {
    Stream<String> webhookSecrets =
        Stream.ofNullable(alertWebhook)
            .flatMap(webhook ->
                Stream.concat(
                    Stream.of(webhook.url().toString()),
                    Stream.ofNullable(webhook.signingSecret())));
    return Stream.of(
            secrets.values().stream().map(Secret::value),
            webhookSecrets,
            Stream.ofNullable(oidc).flatMap(OidcSettings::listSecrets))
        .flatMap(Function.identity());
  }

  /** Turns tracing on, and sends spans to this OTLP/HTTP endpoint. */
  public void setOtlpEndpoint(URI endpoint) {
    otlpEndpoint = endpoint;
  }

  /** Lets command jobs run a program. Throws unless it is an executable file's absolute path. */
  public Path allowProgram(String name) {
    Path program = Path.of(name);
    if (!program.isAbsolute() || !Files.isRegularFile(program) || !Files.isExecutable(program)) {
      throw new IllegalArgumentException(
          "An allowed program must be the absolute path of an executable file, and "
              + TextNormalizer.quote(name)
              + " is not");
    }
    programs.add(program);
    return program;
  }

  private void readEngine(Fields fields) {
    applySetting(fields, "name", value -> settings.name(value.name()));
    applySetting(fields, "workers", value -> settings.workers(readCount(value)));
    for (Map.Entry<String, Value> queue : getEntries(fields, "queues").entrySet()) {
      if (queue.getKey().equals(JobOptions.DEFAULT_QUEUE)) {
        fields.refuse("sets the default queue, which 'queues' also names", List.of("workers"));
      }
      queue.getValue().checked(() -> settings.queue(queue.getKey(), readCount(queue.getValue())));
    }
    applySetting(
        fields, "virtual-threads", value -> value.bool() ? settings.virtualThreads() : settings);
    applySetting(fields, "lease", value -> settings.lease(value.duration()));
    applySetting(fields, "misfire-threshold", value -> settings.misfireThreshold(value.duration()));
    List<String> packages = fields.items("data-packages").stream().map(Value::name).toList();
    applySetting(
        fields, "data-packages", value -> new JobDataCodec(packages, settings.classLoader()));
    settings.dataPackages(packages);
    drain = fields.find("drain").map(Value::duration).orElse(drain);
    connections =
        fields.find("connections").map(value -> value.integer(2, 1_000)).orElse(connections);
    retention = fields.find("retention").map(Value::span).orElse(null);
  }

  private void readTelemetry(Fields fields) {
    applySetting(fields, "capture-logs", value -> settings.captureLogs(value.bool()));
    otlpEndpoint =
        fields
            .find("otlp-endpoint")
            .map(value -> value.as(TraceExporter::parseEndpoint))
            .orElse(null);
    traceUrl = fields.find("trace-url").map(value -> value.as(TraceUrlTemplate::new)).orElse(null);
  }

  private void readBuiltIns(Fields fields, SecretSources sources) {
    allowLinkLocal = fields.find("allow-link-local").map(Value::bool).orElse(false);
    fields.items("programs").forEach(item -> item.as(this::allowProgram));
    for (Value item : fields.items("environment")) {
      if (!item.name().matches("[^=\\s,]+")) {
        throw item.error("expected the name of one of the node's environment variables");
      }
      sources
          .environment
          .get(item.name())
          .ifPresent(text -> commandEnvironment.put(item.name(), text));
    }
    getEntries(fields, "secrets")
        .forEach((name, value) -> secrets.put(name, readSecret(value, sources)));
    alertWebhook =
        fields.find("alert-webhook").map(value -> readWebhook(value, sources)).orElse(null);
  }

  private static WebhookSettings readWebhook(Value value, SecretSources sources) {
    if (!value.isMap()) {
      return new WebhookSettings(
          value.as(url -> Urls.parse(url.strip())), WebhookFormat.JSON, null);
    }
    Fields fields = value.fields(List.of("url", "env", "file", "format", "signing-secret"));
    String url =
        fields.oneOf(List.of("url", "env", "file")).equals("url")
            ? fields.get("url").text().strip()
            : sources.read(fields);
    WebhookFormat format =
        fields
            .find("format")
            .map(name -> name.choice(WebhookFormat.class))
            .orElse(WebhookFormat.JSON);
    String signingSecret =
        fields
            .find("signing-secret")
            .map(source -> sources.read(source.fields(List.of("env", "file"))))
            .orElse(null);
    return value.checked(() -> new WebhookSettings(Urls.parse(url), format, signingSecret));
  }

  private static Secret readSecret(Value value, SecretSources sources) {
    Fields fields = value.fields(List.of("env", "file", "hosts"));
    List<Secret.Host> hosts =
        fields.get("hosts").items().stream().map(host -> host.as(Secret.Host::parse)).toList();
    if (hosts.isEmpty()) {
      throw fields.get("hosts").error("name at least one host that may receive the secret");
    }
    return new Secret(sources.read(fields), hosts);
  }

  private static int readCount(Value value) {
    return value.integer(0, Integer.MAX_VALUE);
  }

  private static Map<String, Value> getEntries(Fields fields, String key) {
    return fields.find(key).map(Value::entries).orElse(Map.of());
  }

  private static void applySetting(Fields fields, String key, Function<Value, ?> setter) {
    fields.find(key).ifPresent(value -> value.checked(() -> setter.apply(value)));
  }

  /** Where a secret's value comes from: a variable, or a file beside the configuration. */
  private record SecretSources(Path config, Environment environment) {
    String read(Fields fields) {
      String kind = fields.oneOf(List.of("env", "file"));
      Value value = fields.get(kind);
      if (kind.equals("env")) {
        return environment
            .get(value.name())
            .orElseThrow(() -> value.error("the variable " + value.name() + " is not set"))
            .strip();
      }
      Path file = value.as(config::resolveSibling);
      try {
        String text = Files.readString(file).strip();
        if (text.isEmpty()) {
          throw value.error(file + " is empty");
        }
        return text;
      } catch (IOException e) {
        throw value.error("cannot read " + file + ": " + TextNormalizer.describeFailure(e));
      }
    }
  }
}
