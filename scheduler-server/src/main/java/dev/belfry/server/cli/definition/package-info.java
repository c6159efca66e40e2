/** The commands for jobs, triggers and calendars. */
@NullMarked
package dev.belfry.server.cli.definition;

import org.jspecify.annotations.NullMarked;
