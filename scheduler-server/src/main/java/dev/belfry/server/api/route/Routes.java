package dev.belfry.server.api.route;

import dev.belfry.server.access.Permission;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** The table of routes, with paths below {@link dev.belfry.client.wire.Wire#BASE}. */
public final class Routes {
  private final List<Route> all = new ArrayList<>();

  public Route get(String path, Permission permission, String summary) {
    return add("GET", path, Route.Mode.READ, permission, summary);
  }

  Route post(String path, Permission permission, String summary) {
    return write("POST", path, permission, summary);
  }

  Route write(String method, String path, Permission permission, String summary) {
    return add(method, path, Route.Mode.WRITE, permission, summary);
  }

  Route dispatch(String method, String path, String summary) {
    return add(method, path, Route.Mode.DISPATCH, Permission.WORK, summary);
  }

  /** Adds a pair of routes below a path. {@code define} is told whether its route pauses. */
  void pauseAndResume(String path, String what, BiConsumer<Route, Boolean> define) {
    define.accept(post(path + "/pause", Permission.OPERATE, "Pause " + what), true);
    define.accept(post(path + "/resume", Permission.OPERATE, "Resume " + what), false);
  }

  public Route add(
      String method, String path, Route.Mode mode, Permission permission, String summary) {
    Route route = new Route(method, path, mode, permission, summary);
    all.add(route);
    return route;
  }

  public List<Route> all() {
    return all;
  }
}
