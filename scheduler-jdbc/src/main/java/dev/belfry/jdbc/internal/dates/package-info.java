/** The queries of ordered jobs, business dates and calendar coverage. */
@NullMarked
package dev.belfry.jdbc.internal.dates;

import org.jspecify.annotations.NullMarked;
