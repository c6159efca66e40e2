package dev.belfry.jdbc.internal.config;

import java.sql.Connection;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A scheduler's data source.
 *
 * @param transactions gives the connection of the calling thread's transaction, or null
 * @param onClose releases what was opened for the scheduler
 */
public record OpenedDataSource(
    DataSource source, Supplier<@Nullable Connection> transactions, Runnable onClose) {
  public OpenedDataSource(DataSource source, Runnable onClose) {
    this(source, () -> null, onClose);
  }
}
