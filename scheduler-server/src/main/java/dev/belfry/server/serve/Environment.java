package dev.belfry.server.serve;

import java.util.Map;
import java.util.Optional;

/** The environment's variables. A blank one counts as unset. */
public final class Environment {
  private final Map<String, String> variables;

  public Environment(Map<String, String> variables) {
    this.variables = Map.copyOf(variables);
  }

  public Optional<String> get(String name) {
    return Optional.ofNullable(variables.get(name)).filter(value -> !value.isBlank());
  }
}
