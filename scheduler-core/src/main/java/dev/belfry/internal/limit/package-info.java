/**
 * Decides whether rate and concurrency limits let a run start. It reads no clock and does no I/O.
 */
@NullMarked
package dev.belfry.internal.limit;

import org.jspecify.annotations.NullMarked;
