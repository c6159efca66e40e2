package dev.belfry.server.dashboard.web;

import dev.belfry.jdbc.internal.service.SessionStore;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import dev.belfry.server.access.Caller;
import dev.belfry.server.access.IdentityProvider;
import dev.belfry.server.access.Permission;
import dev.belfry.server.access.Secrets;
import dev.belfry.server.api.ProblemResponses;
import io.javalin.http.HttpStatus;
import java.net.URI;
import java.time.Duration;
import java.util.List;

/** Sends a browser to the identity provider, and opens its session when it returns. */
record OidcSignIn(IdentityProvider provider, Sessions sessions, SignInPage signInPage) {

  private static final Duration MAX_SIGN_IN_TIME = Duration.ofMinutes(10);

  /** A browser drops a cookie of more than 4 KB, and encoding can triple a path's length. */
  private static final int MAX_RETURN_PATH_LENGTH = 1_000;

  private static final int COOKIE_SUFFIX_LENGTH = 8;

  void registerRoutes(DashboardRouter router) {
    router.addPublicPage(IdentityProvider.BEGIN_PATH, this::begin);
    router.addPublicPage(IdentityProvider.CALLBACK_PATH, this::complete);
  }

  private void begin(PageContext context) {
    String secret = Secrets.generate();
    String returnPath =
        context.getReturnPath().length() <= MAX_RETURN_PATH_LENGTH ? context.getReturnPath() : "/";
    try {
      URI providerPage = provider.beginSignIn(secret);
      context
          .cookies()
          .set(
              getCookieName(provider.getState(secret)),
              secret + " " + returnPath,
              MAX_SIGN_IN_TIME);
      SignInPage.adoptBrowserZone(context);
      context.redirect(providerPage.toString());
    } catch (BelfryException e) {
      renderFailure(context, e, returnPath);
    }
  }

  /** Each sign-in has a cookie of its own, so that several tabs can sign in at once. */
  private static String getCookieName(String state) {
    return "oidc-" + Sessions.hash(state).substring(0, COOKIE_SUFFIX_LENGTH);
  }

  private void complete(PageContext context) {
    String state = context.getParameter("state");
    List<String> cookie = List.of(context.cookies().get(getCookieName(state)).split(" ", 2));
    context.cookies().remove(getCookieName(state));
    String returnPath = PageContext.toDashboardPath(cookie.getLast());
    try {
      if (cookie.size() != 2 || !provider.getState(cookie.getFirst()).equals(state)) {
        throw createDeniedError(
            "This sign-in has expired, or began in another browser or at another address");
      }
      String code = context.getTrimmed("code");
      if (code == null) {
        throw createDeniedError(
            "The identity provider refused the sign-in: "
                + Limits.truncate(context.getParameter("error"), Limits.MAX_NAME_LENGTH));
      }
      String identity = provider.completeSignIn(cookie.getFirst(), code);
      Caller caller = provider.resolveIdentity(identity);
      if (!caller.hasPermission(Permission.READ)) {
        throw createDeniedError(
            "No claim of "
                + caller.name()
                + " is mapped to the role "
                + Permission.READ.describeRoles());
      }
      sessions.open(context, new SessionStore.Owner.User(identity), provider.getSessionDuration());
      context.redirect(returnPath);
    } catch (BelfryException e) {
      renderFailure(context, e, returnPath);
    }
  }

  private void renderFailure(PageContext context, BelfryException failure, String returnPath) {
    context
        .withStatus(HttpStatus.forStatus(ProblemResponses.toHttpStatus(failure.reason())))
        .with("problem", failure.getMessage() + ".");
    signInPage.renderForm(context, returnPath);
  }

  private static BelfryException createDeniedError(String message) {
    return new BelfryException(BelfryException.Reason.DENIED, message);
  }
}
