package dev.belfry.server.cli;

import dev.belfry.server.cli.support.LocalCommand;
import picocli.CommandLine.Command;

@Command(description = "Print the completion script for bash and zsh: source <(belfry completion)")
final class CompletionCommand extends LocalCommand {
  @Override
  public Integer call() {
    getOut().print(picocli.AutoComplete.bash("belfry", spec().root().commandLine()));
    return OK;
  }
}
