package dev.belfry.server.api.route;

import static dev.belfry.server.access.Permission.OPERATE;

import dev.belfry.client.wire.BulkRunBodies.BulkRetry;
import dev.belfry.client.wire.BulkRunBodies.BulkSettlement;
import dev.belfry.model.RunBatch;

/** Retries and settles many runs, one batch per request. */
public final class BulkRunRoutes {
  private BulkRunRoutes() {}

  public static void addTo(Routes routes) {
    routes
        .post(
            "/runs/retry",
            OPERATE,
            "Retry a batch of the selected runs; send \"next\" back as the cursor")
        .takes(BulkRetry.class)
        .returns(
            RunBatch.class,
            call -> {
              BulkRetry body = call.body(BulkRetry.class);
              return call.operations.retryBatch(
                  body.runs(), body.reason(), body.dryRun(), body.cursor());
            });
    routes
        .post(
            "/runs/settle",
            OPERATE,
            "Settle a batch of the selected runs; send \"next\" back as the cursor")
        .takes(BulkSettlement.class)
        .returns(
            RunBatch.class,
            call -> {
              BulkSettlement body = call.body(BulkSettlement.class);
              return call.operations.settleBatch(
                  body.runs(), body.outcome(), body.note(), body.dryRun(), body.cursor());
            });
  }
}
