package dev.belfry.server.cli.cluster;

import dev.belfry.client.document.Durations;
import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.Role;
import dev.belfry.model.Token;
import dev.belfry.model.TokenRequest;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.server.cli.support.TextTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Create, list and revoke access tokens.",
    subcommands = {
      TokenCommand.Create.class,
      TokenCommand.Listing.class,
      TokenCommand.Revoke.class
    })
public final class TokenCommand {
  private TokenCommand() {}

  @Command(name = "create", description = "Create a token and print it. It cannot be shown again.")
  static final class Create extends RemoteCommand {
    @Parameters(paramLabel = "NAME", description = "What the audit log calls its holder.")
    private String name = "";

    @Option(
        names = "--role",
        paramLabel = "ROLE",
        description = "viewer, operator, producer, admin or worker. Default: viewer.")
    private String role = "viewer";

    @Option(
        names = "--group",
        paramLabel = "GROUP",
        description = "Limit it to a job group, or to a timer type as timers/TYPE. Repeatable.")
    private List<String> groups = new ArrayList<>();

    @Option(
        names = "--queue",
        paramLabel = "QUEUE",
        description =
            "Limit a worker to a queue. With --group, make another role a worker of it too. Repeatable.")
    private List<String> queues = new ArrayList<>();

    @Option(
        names = "--expires",
        paramLabel = "TIME",
        description = "Its lifetime, such as 30d. Default: it does not expire.")
    private @Nullable String expires;

    @Override
    public Integer call() {
      Role chosen =
          parseOption("--role", role, text -> TextNormalizer.parseConstant(Role.class, text));
      Duration lifetime =
          expires == null ? null : parseOption("--expires", expires, Durations::parsePeriod);
      Token.Issued issued =
          store().createToken(new TokenRequest(name, chosen, groups, queues, lifetime));
      printNotice(
          "Created the "
              + TextNormalizer.formatConstant(chosen)
              + " token "
              + name
              + ". It cannot be shown again.");
      return printResult(issued, issued.secret());
    }
  }

  @Command(name = "list", description = "List tokens, without their secrets.")
  static final class Listing extends RemoteCommand {
    @Override
    public Integer call() {
      return printList(
          store().tokens(),
          "NAME ROLE SCOPE CREATED BY EXPIRES LAST-USED",
          token ->
              TextTable.row(
                  token.name(),
                  token.role(),
                  formatScope(token),
                  token.created(),
                  token.createdBy(),
                  token.expires(),
                  token.lastUsed()));
    }

    private static String formatScope(Token token) {
      List<String> names =
          Stream.concat(token.groups().stream(), token.queues().stream().map("queue:"::concat))
              .toList();
      return names.isEmpty() ? "*" : String.join(",", names);
    }
  }

  @Command(name = "revoke", description = "Revoke a token.")
  static final class Revoke extends RemoteCommand {
    @Parameters(paramLabel = "NAME", description = "The token's name.")
    private String name = "";

    @Override
    public Integer call() {
      store().revokeToken(name);
      return printResult(Map.of("revoked", name), "Revoked the token " + name);
    }
  }
}
