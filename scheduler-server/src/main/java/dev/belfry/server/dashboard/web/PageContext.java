package dev.belfry.server.dashboard.web;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.json.Json;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import dev.belfry.server.access.Access;
import dev.belfry.server.access.Caller;
import dev.belfry.server.access.Operations;
import dev.belfry.server.access.Permission;
import dev.belfry.time.Zones;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One dashboard request: its parameters, its caller, the template's model and the response. */
public final class PageContext {
  private static final Pattern DASHBOARD_PATH = Pattern.compile("/(?:(?:ui/|\\?)[!-~]*+)?");
  private static final Duration PREFERENCE_MAX_AGE = Duration.ofDays(365);
  private static final String NOTICE = "notice";
  private static final int MAX_NOTICE_LENGTH = 300;

  private record Transaction(Operations operations, ServerStore store) {}

  private final Context http;
  private final Access access;
  private final Templates templates;
  private final Cookies cookies;
  private final Map<String, @Nullable Object> model = new HashMap<>();
  private Map<String, List<String>> values = Map.of();
  private Sessions.@Nullable Session session;
  private @Nullable Instant now;
  private @Nullable Transaction transaction;

  PageContext(Context http, Access access, Templates templates) {
    this.http = http;
    this.access = access;
    this.templates = templates;
    cookies = new Cookies(http, access.store().name());
  }

  void setSession(Sessions.Session found) {
    session = found;
  }

  public Operations getOperations() {
    return transaction == null ? access.operations(getCaller()) : transaction.operations();
  }

  /** Within {@link #applyAction}, the view of its transaction. */
  public ServerStore getStore() {
    return transaction == null ? access.store() : transaction.store();
  }

  public InputParser getInput() {
    return new InputParser(this);
  }

  /** Runs {@code action} in one transaction, once for each sending of a form, and redirects. */
  public void applyAction(Function<PageContext, Redirect> action) {
    Redirect result;
    try {
      result =
          access.runInTransaction(
              getCaller(),
              (operations, view) -> {
                transaction = new Transaction(operations, view);
                return IdempotentAction.apply(this, action);
              });
    } finally {
      transaction = null;
    }
    cookies.set(
        NOTICE,
        requireNonNull(Limits.truncate(result.notice(), MAX_NOTICE_LENGTH)),
        Duration.ofMinutes(1));
    redirect(result.page());
  }

  /** As {@link #applyAction(Function)}, but {@code conflictPage} answers a form that is stale. */
  public void applyAction(
      Function<PageContext, Redirect> action, Consumer<PageContext> conflictPage) {
    try {
      applyAction(action);
    } catch (BelfryException e) {
      if (e.reason() != BelfryException.Reason.STALE) {
        throw e;
      }
      conflictPage.accept(withStatus(HttpStatus.CONFLICT).with("conflict", true));
    }
  }

  /** Returns to the page that the form came from. */
  public Redirect returnWithNotice(String notice) {
    return new Redirect(getReturnPath(), notice);
  }

  public Formats getFormats() {
    return new Formats(getZone(), now());
  }

  public Caller getCaller() {
    return requireNonNull(session).caller();
  }

  Cookies cookies() {
    return cookies;
  }

  boolean isPost() {
    return http.method().name().equals("POST");
  }

  /** The database's time, read once per request. */
  public Instant now() {
    if (now == null) {
      now = getStore().cluster().now();
    }
    return now;
  }

  public ZoneId getZone() {
    try {
      return ZoneId.of(cookies.get("zone"));
    } catch (DateTimeException unset) {
      return Zones.UTC;
    }
  }

  void setPreference(String name, String value) {
    cookies.set(name, value, PREFERENCE_MAX_AGE);
  }

  /** The form's values for a POST, and otherwise the query's. */
  Map<String, List<String>> getAllParameters() {
    if (values.isEmpty()) {
      values = isPost() ? http.formParamMap() : http.queryParamMap();
    }
    return values;
  }

  public List<String> getParameters(String name) {
    return getAllParameters().getOrDefault(name, List.of());
  }

  /** The first value as it was sent, or the empty string. */
  public String getParameter(String name) {
    return getParameters(name).stream().findFirst().orElse("");
  }

  /** The first value without surrounding whitespace, or null if it is blank. */
  public @Nullable String getTrimmed(String name) {
    return getParameter(name).isBlank() ? null : getParameter(name).strip();
  }

  public long getRunId() {
    return InputParser.parseLong("run's id", http.pathParam("id"));
  }

  String getCurrentPath() {
    return http.queryString() == null ? http.path() : http.path() + "?" + http.queryString();
  }

  /** The page that a form came from. It is always one of the dashboard's. */
  public String getReturnPath() {
    return toDashboardPath(getParameter("back"));
  }

  /** Returns {@code path} if it is one of the dashboard's, and otherwise the start page. */
  static String toDashboardPath(String path) {
    return DASHBOARD_PATH.matcher(path).matches() ? path : "/";
  }

  public PageContext with(String name, @Nullable Object value) {
    model.put(name, value);
    return this;
  }

  public PageContext withStatus(HttpStatus status) {
    http.status(status);
    return this;
  }

  public void render(String template) {
    render(template, session == null ? Instant.EPOCH : now());
  }

  private void render(String template, Instant time) {
    with("f", new Formats(getZone(), time))
        .with("here", isPost() && !values.isEmpty() ? getReturnPath() : getCurrentPath());
    with(
        "theme",
        List.of("light", "dark").contains(cookies.get("theme")) ? cookies.get("theme") : "system");
    if (session != null) {
      Caller caller = session.caller();
      with("who", caller.name())
          .with("role", caller.describeGrants())
          .with("access", caller)
          .with("csrf", session.csrfToken())
          .with("cluster", access.store().name());
      with(
          "may",
          Map.of(
              "operate",
              caller.hasPermission(Permission.OPERATE),
              "administer",
              caller.hasPermission(Permission.ADMINISTER),
              "operateCluster",
              caller.getScope(Permission.OPERATE).isAll(),
              "administerCluster",
              caller.getScope(Permission.ADMINISTER).isAll()));
      with("once", UUID.randomUUID());
      if (!isFetchRequest() && !cookies.get(NOTICE).isEmpty()) {
        with(NOTICE, cookies.get(NOTICE));
        cookies.remove(NOTICE);
      }
    }
    http.contentType("text/html; charset=utf-8")
        .result(templates.render(template, model).getBytes(StandardCharsets.UTF_8));
  }

  /** Does not read the time from the database, whose failure may be the error. */
  void sendError(HttpStatus status, ErrorReply error) {
    String message =
        new Formats(getZone(), Instant.EPOCH)
            .formatMessage(
                requireNonNull(Limits.truncate(error.message(), Limits.MAX_DESCRIPTION_LENGTH)));
    withStatus(status);
    if (isFetchRequest()) {
      sendJson(new ErrorReply(message, error.field(), error.csrf()));
    } else {
      with("title", status.getMessage()).with("message", message);
      with("back", values.isEmpty() ? "/" : getReturnPath()).render("problem", Instant.EPOCH);
    }
  }

  public void sendJson(Object value) {
    http.contentType("application/json").result(Json.write(value).getBytes(StandardCharsets.UTF_8));
  }

  /** A script gets the location to open, since fetch would follow a redirect itself. */
  public void redirect(String page) {
    http.status(isFetchRequest() ? HttpStatus.NO_CONTENT : HttpStatus.SEE_OTHER)
        .header("Location", page);
  }

  /** Whether the request is from refresh.js, rather than a navigation. */
  boolean isFetchRequest() {
    return "fetch".equals(http.header("X-Requested-With"));
  }
}
