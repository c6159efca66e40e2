package dev.belfry.server.dashboard.web;

import static java.util.Objects.requireNonNull;

import dev.belfry.server.access.Secrets;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Serves the styles and scripts. Only the listed files are served. */
public final class Assets {
  private static final String OWN_ASSETS = "/dev/belfry/server/dashboard/assets/";
  private static final String WEBJARS = "/META-INF/resources/webjars/";
  private static final List<String> OWN_FILES =
      List.of(
          "base.css",
          "parts.css",
          "diagrams.css",
          "pages.js",
          "forms.js",
          "refresh.js",
          "morph.js",
          "charts.js",
          "sign-in.js",
          "logo.svg");
  private static final Map<String, String> LIBRARY_FILES =
      Map.of(
          "uplot.js",
          WEBJARS + "uplot/1.6.30/dist/uPlot.iife.min.js",
          "uplot.css",
          WEBJARS + "uplot/1.6.30/dist/uPlot.min.css");
  private static final Map<String, String> CONTENT_TYPES =
      Map.of(
          "css",
          "text/css; charset=utf-8",
          "js",
          "text/javascript; charset=utf-8",
          "svg",
          "image/svg+xml");

  private Assets() {}

  public static void registerRoutes(JavalinConfig config) {
    OWN_FILES.forEach(
        name -> config.routes.get("/assets/" + name, http -> send(http, name, OWN_ASSETS + name)));
    LIBRARY_FILES.forEach((name, resource) ->
        config.routes.get("/assets/" + name, http -> send(http, name, resource)));
  }

  private static void send(Context http, String name, String resource) throws IOException {
    try (InputStream in = requireNonNull(Assets.class.getResourceAsStream(resource), resource)) {
      byte[] bytes = in.readAllBytes();
      http.header("ETag", "\"" + HexFormat.of().formatHex(Secrets.digest(name, bytes)) + "\"")
          .header("Cache-Control", "no-cache")
          .header("X-Content-Type-Options", "nosniff")
          .contentType(requireNonNull(CONTENT_TYPES.get(name.substring(name.indexOf('.') + 1))))
          .result(bytes);
    }
  }
}
