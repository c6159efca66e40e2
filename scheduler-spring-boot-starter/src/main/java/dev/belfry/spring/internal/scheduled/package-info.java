/** Runs {@code @Scheduled} methods once per cluster. */
@NullMarked
package dev.belfry.spring.internal.scheduled;

import org.jspecify.annotations.NullMarked;
