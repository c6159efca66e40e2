/** How an occurrence is split into shards, and how their outcomes combine. Pure functions. */
@NullMarked
package dev.belfry.internal.shard;

import org.jspecify.annotations.NullMarked;
