package dev.belfry.server.dashboard.web;

import dev.belfry.model.BelfryException;
import dev.belfry.server.access.Access;
import dev.belfry.server.access.Permission;
import dev.belfry.server.api.ProblemResponses;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.time.DateTimeException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Registers routes behind the session, permission and CSRF checks, and renders their errors. */
public final class DashboardRouter {
  private static final Logger LOG = LoggerFactory.getLogger(DashboardRouter.class);
  private static final String CONTENT_SECURITY_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

  private final JavalinConfig config;
  private final Access access;
  private final Sessions sessions;
  private final Templates templates = new Templates();

  public DashboardRouter(JavalinConfig config, Access access) {
    this.config = config;
    this.access = access;
    sessions = new Sessions(access);
  }

  public Sessions sessions() {
    return sessions;
  }

  public void get(String path, Consumer<PageContext> page) {
    get(path, Permission.READ, page);
  }

  public void get(String path, Permission required, Consumer<PageContext> page) {
    config.routes.get(path, requirePermission(required, page));
  }

  public void post(String path, Permission required, Consumer<PageContext> action) {
    config.routes.post(path, requirePermission(required, action));
  }

  /** Registers a form that changes something. See {@link PageContext#applyAction}. */
  public void addAction(String path, Permission required, Function<PageContext, Redirect> action) {
    post(path, required, context -> context.applyAction(action));
  }

  /** Registers a page and its form that need no session. */
  void addPublicPage(String path, Consumer<PageContext> page, Consumer<PageContext> action) {
    addPublicPage(path, page);
    config.routes.post(path, http -> serve(http, action));
  }

  void addPublicPage(String path, Consumer<PageContext> page) {
    config.routes.get(path, http -> serve(http, page));
  }

  private Handler requirePermission(Permission required, Consumer<PageContext> page) {
    return http ->
        serve(
            http,
            context -> {
              Optional<Sessions.Session> session = sessions.find(context);
              if (session.isEmpty() && context.isFetchRequest()) {
                context.sendError(
                    HttpStatus.UNAUTHORIZED,
                    new ErrorReply("Your session has ended. What you have typed is kept."));
                return;
              }
              if (session.isEmpty()) {
                context.redirect(
                    Links.withQuery(
                        "/sign-in",
                        "back",
                        context.isPost() ? context.getReturnPath() : context.getCurrentPath()));
                return;
              }
              context.setSession(session.get());
              if (context.isPost()
                  && !session.get().isValidCsrfToken(context.getParameter("csrf"))) {
                context.sendError(
                    HttpStatus.FORBIDDEN,
                    new ErrorReply(
                        "This form belongs to another session. Reload the page.",
                        null,
                        session.get().csrfToken()));
                return;
              }
              session
                  .get()
                  .caller()
                  .callFiltered(
                      required,
                      () -> {
                        page.accept(context);
                        return true;
                      });
            });
  }

  private void serve(Context http, Consumer<PageContext> page) {
    http.header("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "same-origin")
        .header("Cache-Control", "no-store");
    PageContext context = new PageContext(http, access, templates);
    try {
      if (context.isPost() && isCrossSite(http)) {
        throw new BelfryException(
            BelfryException.Reason.DENIED, "This form was sent from another site.");
      }
      page.accept(context);
    } catch (BelfryException e) {
      context.sendError(
          HttpStatus.forStatus(ProblemResponses.toHttpStatus(e.reason())),
          new ErrorReply(String.valueOf(e.getMessage())));
    } catch (IllegalArgumentException | DateTimeException e) {
      String field = e instanceof FieldException invalid ? invalid.getField() : null;
      context.sendError(
          HttpStatus.BAD_REQUEST, new ErrorReply(String.valueOf(e.getMessage()), field, null));
    } catch (HttpResponseException e) {
      context.sendError(
          HttpStatus.forStatus(e.getStatus()),
          new ErrorReply("The form is larger than the limit of 1 MB."));
    } catch (RuntimeException e) {
      LOG.error("{} {} failed", http.method(), http.path(), e);
      context.sendError(
          HttpStatus.INTERNAL_SERVER_ERROR,
          new ErrorReply("The server failed. Its log has the cause."));
    }
  }

  /** Browsers send Sec-Fetch-Site only over TLS and to localhost. Otherwise Origin is compared. */
  private static boolean isCrossSite(Context http) {
    String site = http.header("Sec-Fetch-Site");
    String origin = http.header("Origin");
    return site != null
        ? !site.equals("same-origin")
        : origin != null && !origin.endsWith("://" + http.host());
  }
}
