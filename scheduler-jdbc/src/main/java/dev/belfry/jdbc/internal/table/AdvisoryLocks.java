package dev.belfry.jdbc.internal.table;

import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The classes of Belfry's advisory locks. The second half of each lock's key is given here. */
public final class AdvisoryLocks {
  /** A node's id. Its own session holds it for the node's lifetime. */
  public static final int SESSION = 0x42454c01;

  /** A node's id. Its claims lock it in shared mode, and declaring it lost locks it exclusively. */
  public static final int CLAIMS = 0x42454c02;

  /**
   * A stripe of groups. Adding triggers locks it in shared mode, and pausing a group exclusively.
   */
  public static final int GROUPS = 0x42454c03;

  /**
   * A cluster's id, held while dependencies are edited, so that two edits cannot create a cycle.
   */
  static final int DEPENDENCIES = 0x42454c04;

  /** The hash of a key that is expected not to exist. */
  public static final int CREATION = 0x42454c05;

  /** 0, held while the schema is migrated. */
  public static final int SCHEMA = 0x42454c06;

  /**
   * The hash of a subject whose change is being audited. 07 is {@link Database#STALL_MARKER_LOCK}.
   */
  public static final int AUDITED = 0x42454c08;

  /** The hash of an idempotency key. */
  public static final int IDEMPOTENCY_KEYS = 0x42454c09;

  /** The hash of a sharded occurrence, held while it is ended, cancelled, retried or settled. */
  public static final int SHARD_PARENTS = 0x42454c18;

  /** The hash of a job's key. A backfill locks it exclusively, and a retry in shared mode. */
  public static final int BACKFILLS = 0x42454c19;

  private static final int STRIPES = 32;

  private static final Sql LOCK_SHARED =
      new Sql(
          "SELECT pg_advisory_xact_lock_shared(:class, id::int) FROM unnest(:ids::bigint[]) id");
  private static final Sql LOCK_EXCLUSIVE =
      new Sql("SELECT pg_advisory_xact_lock(:class, id::int) FROM unnest(:ids::bigint[]) id");

  private AdvisoryLocks() {}

  public static void lockShared(Tx tx, int lockClass, Collection<Long> ids) {
    tx.run(LOCK_SHARED.with("class", lockClass).withLongs("ids", ids));
  }

  public static void lockExclusive(Tx tx, int lockClass, Collection<Long> ids) {
    tx.run(LOCK_EXCLUSIVE.with("class", lockClass).withLongs("ids", ids));
  }

  /** The hashes of these keys, in the order in which every transaction locks them. */
  public static List<Long> hashKeys(Stream<?> keys) {
    return keys.map(key -> (long) key.hashCode()).distinct().sorted().toList();
  }

  /** The stripes of these groups, in the order in which every transaction locks them. */
  public static Set<Long> stripes(StoredKeys keys, Stream<String> groups) {
    return groups
        .map(group -> stripe(keys, Math.floorMod(group.hashCode(), STRIPES)))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public static List<Long> allStripes(StoredKeys keys) {
    return IntStream.range(0, STRIPES).mapToObj(stripe -> stripe(keys, stripe)).toList();
  }

  private static long stripe(StoredKeys keys, int stripe) {
    return (long) keys.cluster() * STRIPES + stripe;
  }
}
