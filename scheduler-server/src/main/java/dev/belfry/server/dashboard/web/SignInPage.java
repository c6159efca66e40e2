package dev.belfry.server.dashboard.web;

import dev.belfry.server.access.Access;
import dev.belfry.server.access.Caller;
import dev.belfry.server.access.IdentityProvider;
import dev.belfry.server.access.Permission;
import io.javalin.http.HttpStatus;
import java.time.ZoneId;
import java.util.Optional;

/** Signing in and out, and a browser's preferences. */
public record SignInPage(Access access, Sessions sessions) {
  public void registerRoutes(DashboardRouter router) {
    router.addPublicPage("/sign-in", this::renderForm, this::signIn);
    findProvider()
        .ifPresent(provider -> new OidcSignIn(provider, sessions, this).registerRoutes(router));
    router.post(
        "/ui/sign-out",
        Permission.READ,
        context -> {
          sessions.close(context);
          context.redirect("/sign-in");
        });
    router.post(
        "/ui/preferences",
        Permission.READ,
        context -> {
          context.setPreference("zone", context.getInput().requireZone("zone").getId());
          context.setPreference("theme", context.getParameter("theme"));
          context.redirect(context.getReturnPath());
        });
  }

  private Optional<IdentityProvider> findProvider() {
    return access.findIdentityProvider().filter(IdentityProvider::supportsSignIn);
  }

  private void renderForm(PageContext context) {
    renderForm(context, context.getReturnPath());
  }

  void renderForm(PageContext context, String returnPath) {
    context
        .with("back", returnPath)
        .with(
            "oidcLink",
            findProvider()
                .map(_ -> Links.withQuery(IdentityProvider.BEGIN_PATH, "back", returnPath))
                .orElse(null))
        .render("sign-in");
  }

  private void signIn(PageContext context) {
    String token = context.getParameter("token").strip();
    Optional<Caller> caller = access.authenticate(token);
    if (caller.filter(found -> found.hasPermission(Permission.READ)).isEmpty()) {
      renderForm(
          context
              .withStatus(HttpStatus.FORBIDDEN)
              .with(
                  "problem",
                  caller.isEmpty()
                      ? "This token is unknown, revoked or expired."
                      : "The token of a worker or a producer cannot sign in."));
      return;
    }
    sessions.open(context, token);
    adoptBrowserZone(context);
    context.redirect(context.getReturnPath());
  }

  /** The browser's zone is the display zone until the user chooses one. */
  static void adoptBrowserZone(PageContext context) {
    if (context.cookies().get("zone").isEmpty()
        && ZoneId.getAvailableZoneIds().contains(context.getParameter("zone"))) {
      context.setPreference("zone", context.getParameter("zone"));
    }
  }
}
