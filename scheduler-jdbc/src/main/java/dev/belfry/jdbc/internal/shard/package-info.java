/**
 * Sharded and broadcast occurrences. The parent is a run that no node owns, and each shard is an
 * ordinary attempt that names its parent.
 */
@NullMarked
package dev.belfry.jdbc.internal.shard;

import org.jspecify.annotations.NullMarked;
