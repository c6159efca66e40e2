package dev.belfry.jdbc.format;

import static dev.belfry.jdbc.format.Specimens.NOW;

import dev.belfry.jdbc.internal.admin.AuditTable;
import dev.belfry.jdbc.internal.admin.IdempotencyKeyTable;
import dev.belfry.jdbc.internal.admin.SessionTable;
import dev.belfry.jdbc.internal.admin.TokenTable;
import dev.belfry.jdbc.internal.importer.CutoverRecord;
import dev.belfry.jdbc.internal.importer.CutoverTable;
import dev.belfry.jdbc.internal.quartz.TablePrefixBinding;
import dev.belfry.jdbc.internal.report.BacklogSamples;
import dev.belfry.jdbc.internal.service.AuditLog;
import dev.belfry.jdbc.internal.service.IdempotencyStore.StoredResponse;
import dev.belfry.jdbc.internal.service.SessionStore.Owner;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.table.AlertTable;
import dev.belfry.jdbc.internal.table.AlertTable.NewAlert;
import dev.belfry.model.Alert;
import dev.belfry.model.Key;
import dev.belfry.model.Role;
import dev.belfry.model.TokenRequest;
import dev.belfry.spi.Instance;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * Adds what format 2 stores besides work: access, instances, backlog samples, alerts and cutovers.
 */
final class AdminSpecimens {
  /** Each has a cluster with its name. */
  static final List<CutoverRecord.State> EXPORT_STATES =
      List.of(CutoverRecord.State.EXPORTING, CutoverRecord.State.EXPORTED);

  static final byte[] VALID_DIGEST = {1};
  static final byte[] EXPIRED_DIGEST = {2};
  static final Owner USER = new Owner.User("{\"name\":\"user\"}");

  /** Sessions expire in real time, and the dump must be usable for decades. */
  private static final Duration LIFETIME = Duration.ofDays(36_000);

  private AdminSpecimens() {}

  static void fill(PostgresStore store, DataSource source) {
    TokenTable tokens = new TokenTable(store);
    tokens.add(
        TokenRequest.of("producer", Role.PRODUCER).withGroups("payout"), VALID_DIGEST, "admin");
    tokens.add(
        TokenRequest.of("worker", Role.WORKER)
            .withQueues("night")
            .withExpiresIn(Duration.ofMillis(1)),
        EXPIRED_DIGEST,
        "admin");
    tokens.recordUse("producer");
    new SessionTable(store).open("user", USER, LIFETIME);
    new SessionTable(store).open("token", new Owner.TokenHolder("hash"), LIFETIME);
    new AuditTable(store)
        .add(
            "admin",
            List.of(new AuditLog.Entry("job.put", "edited", Key.of("edited"), "{}", "{}")));
    new IdempotencyKeyTable(store)
        .add(List.of(new StoredResponse(new byte[] {1}, new byte[] {2}, 3L, new byte[] {4})));

    store.instances().claimCluster("shop");
    Set<Key> keys = Set.of(Key.of("edited"));
    for (Instance.Phase phase : Instance.Phase.values()) {
      UUID id = UUID.randomUUID();
      store.instances().register(new Instance(id, "shop", phase.name(), NOW, phase, keys, keys));
      if (phase == Instance.Phase.STOPPED) {
        store.instances().expire(id);
      }
    }
    new BacklogSamples(store).record(NOW, Map.of(Key.of("limited"), 6L));

    List<NewAlert> alerts =
        Stream.of(Alert.Type.values())
            .map(type -> new NewAlert(type, "specimen", "A message", null, null))
            .toList();
    store.database().execute(tx -> AlertTable.raise(tx, alerts));

    for (CutoverRecord.State state : EXPORT_STATES) {
      PostgresStore.open(source, state.name()).close();
      CutoverTable.open(source, state.name())
          .orElseThrow()
          .saveRecord(state, "source", "digest", null);
    }
    TablePrefixBinding.bindOrVerify(source, store.name(), "QRTZ_");
    CutoverTable cutover = CutoverTable.open(source, store.name()).orElseThrow();
    cutover.saveRecord(
        CutoverRecord.State.IMPORTED, "source", "digest", ZoneId.of("Europe/Berlin"));
    cutover.saveDigests(List.of(new CutoverTable.ItemDigest("job DEFAULT.edited", 1)));
  }
}
