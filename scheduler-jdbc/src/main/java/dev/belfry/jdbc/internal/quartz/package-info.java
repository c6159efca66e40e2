/** The import from Quartz, and the start-up check that guards a cutover. */
@NullMarked
package dev.belfry.jdbc.internal.quartz;

import org.jspecify.annotations.NullMarked;
