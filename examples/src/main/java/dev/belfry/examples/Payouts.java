package dev.belfry.examples;

import dev.belfry.Belfry;
import dev.belfry.RunContext;
import dev.belfry.TimerType;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Retry;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import javax.sql.DataSource;

/**
 * Pays money out through a bank that has no idempotency key, and confirms each transfer later.
 *
 * <p>Wherever a node dies, the money is reserved once, sent at most once and recorded once. Only a
 * crash during the call to the bank needs an operator, who looks the transfer up and settles its
 * step.
 */
public final class Payouts {
  public static final String SCHEMA =
      """
      CREATE TABLE IF NOT EXISTS wallet (id bigint PRIMARY KEY, cents bigint NOT NULL CHECK (cents >= 0));
      CREATE TABLE IF NOT EXISTS payout (id bigint PRIMARY KEY, reference text NOT NULL, paid boolean NOT NULL)
      """;

  public record Payout(long id, long wallet, long cents) {}

  /** The bank's reply. If it is busy, it has done nothing. */
  public record Transfer(boolean busy, String reference) {}

  /** The bank's callback. */
  public record Confirmation(boolean paid) {}

  public interface Bank {
    Transfer transfer(Payout payout) throws IOException;
  }

  public static final TimerType<Payout> PAYOUT =
      TimerType.atLeastOnce("payout", Payout.class)
          .withOptions(JobOptions.NONE.withRetry(Retry.of(5, Duration.ofSeconds(10))))
          .withUniqueKeys();

  private final DataSource database;
  private final Belfry belfry;
  private final Bank bank;

  public Payouts(DataSource database, Belfry belfry, Bank bank) {
    this.database = database;
    this.belfry = belfry;
    this.bank = bank;
    belfry.handle(PAYOUT, this::pay);
  }

  public void schedule(Payout payout, Instant due) {
    belfry.addTimer(PAYOUT.newTimer("payout-" + payout.id(), payout, due));
  }

  /** The bank may call this before its transfer has returned, and more than once. */
  public void onConfirmation(long id, boolean paid) {
    belfry.sendSignal(PAYOUT, "payout-" + id, "confirmed", new Confirmation(paid));
  }

  private void pay(Payout payout, RunContext run) throws IOException, SQLException {
    run.executeStepIn(database, "reserve", tx -> debit(tx, payout.wallet(), payout.cents()));
    Transfer transfer =
        run.executeStepAtMostOnce("transfer", Transfer.class, () -> callBank(payout, run));
    boolean paid = run.awaitSignal("confirmed", Confirmation.class, Duration.ofDays(2)).paid();
    run.executeStepIn(database, "record", tx -> recordPayout(tx, payout, transfer, paid));
  }

  private Transfer callBank(Payout payout, RunContext run) throws IOException {
    Transfer reply = bank.transfer(payout);
    if (reply.busy()) {
      run.snooze(Duration.ofSeconds(30));
    }
    return reply;
  }

  private static void recordPayout(Connection tx, Payout payout, Transfer transfer, boolean paid)
      throws SQLException {
    Jdbc.update(tx, "INSERT INTO payout VALUES (?, ?, ?)", payout.id(), transfer.reference(), paid);
    if (!paid) {
      debit(tx, payout.wallet(), -payout.cents());
    }
  }

  private static void debit(Connection tx, long wallet, long cents) throws SQLException {
    if (Jdbc.update(tx, "UPDATE wallet SET cents = cents - ? WHERE id = ?", cents, wallet) == 0) {
      throw new SQLException("Wallet " + wallet + " does not exist");
    }
  }
}
