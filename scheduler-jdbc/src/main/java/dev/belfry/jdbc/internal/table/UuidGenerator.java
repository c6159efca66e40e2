package dev.belfry.jdbc.internal.table;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Random UUIDs, drawn in bulk, since one call to a secure source costs more than an insert. */
public final class UuidGenerator {
  private static final SecureRandom SOURCE = new SecureRandom();

  private UuidGenerator() {}

  /**
   * Each is a random base plus a counter, kept in bits that an occurrence's time does not touch.
   */
  public static List<UUID> generate(int count) {
    byte[] bytes = new byte[16];
    SOURCE.nextBytes(bytes);
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    long high = (buffer.getLong() & ~0xF000L) | 0x4000L;
    long low = (buffer.getLong() >>> 2) | Long.MIN_VALUE;
    List<UUID> ids = new ArrayList<>(count);
    for (long i = 0; i < count; i++) {
      ids.add(new UUID(high + (i << 16), low));
    }
    return ids;
  }
}
