/** Registers the {@code @TimerHandler} methods of an application's beans. */
@NullMarked
package dev.belfry.spring.internal.timer;

import org.jspecify.annotations.NullMarked;
