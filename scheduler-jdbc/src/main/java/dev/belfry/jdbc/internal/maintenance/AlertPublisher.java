package dev.belfry.jdbc.internal.maintenance;

import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.table.AlertTable;
import java.util.concurrent.Semaphore;

/** Publishes pending alert events when a heartbeat has seen some. An idle node runs no query. */
public final class AlertPublisher {
  private final Database database;
  private final Semaphore requests = new Semaphore(0);

  public AlertPublisher(Database database) {
    this.database = database;
  }

  public void requestPublication() {
    requests.release();
  }

  /** Waits for a request, and publishes. After a failure, the next heartbeat requests it again. */
  public void runOnce() throws InterruptedException {
    requests.acquire();
    requests.drainPermits();
    database.execute(AlertTable::publish);
  }
}
