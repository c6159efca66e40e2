package dev.belfry.jdbc.internal.sql;

import java.sql.Connection;
import java.util.function.Function;

/** A connection that a node holds outside its pool, and lends while that pool is exhausted. */
public interface ReservedConnection {
  /** Whether the connection is established. Does not block. */
  boolean isOpen();

  /** Runs {@code work} with exclusive use of the connection, in auto-commit mode. */
  <T> T lend(Function<Connection, T> work);
}
