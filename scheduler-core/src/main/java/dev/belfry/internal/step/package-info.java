/** Executes and replays a run's steps, snoozes and waits for signals, on the worker's side. */
@NullMarked
package dev.belfry.internal.step;

import org.jspecify.annotations.NullMarked;
