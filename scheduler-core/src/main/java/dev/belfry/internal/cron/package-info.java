/** The cron parser and matcher. It operates on local date-times, without time zone rules. */
@NullMarked
package dev.belfry.internal.cron;

import org.jspecify.annotations.NullMarked;
