/** The bounded queries behind the dashboard. */
@NullMarked
package dev.belfry.jdbc.internal.report;

import org.jspecify.annotations.NullMarked;
