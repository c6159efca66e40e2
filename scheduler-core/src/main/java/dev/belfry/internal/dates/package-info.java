/** Pure functions for ordered jobs and for a job's occurrences by business date. */
@NullMarked
package dev.belfry.internal.dates;

import org.jspecify.annotations.NullMarked;
