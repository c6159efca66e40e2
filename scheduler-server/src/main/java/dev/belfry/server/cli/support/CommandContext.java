package dev.belfry.server.cli.support;

import dev.belfry.server.serve.Environment;
import java.io.InputStream;

/** The process-level inputs of a command. The root command provides them. */
public interface CommandContext {
  Environment getEnvironment();

  InputStream getStandardInput();
}
