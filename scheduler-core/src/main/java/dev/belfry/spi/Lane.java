package dev.belfry.spi;

import org.jspecify.annotations.Nullable;

/**
 * The work of one queue that needs one handler and gives one guarantee. Due times are indexed by
 * lane, so a node never scans work that it cannot run.
 *
 * @param isolated it contains recoveries that may crash a node, which claims them one at a time
 * @param format the oldest stored format whose nodes can read its work
 * @param node the only node that may claim from it, if it holds the shards of broadcasts
 */
public record Lane(
    long id,
    String queue,
    String handler,
    boolean recover,
    boolean isolated,
    int format,
    @Nullable Long node) {}
