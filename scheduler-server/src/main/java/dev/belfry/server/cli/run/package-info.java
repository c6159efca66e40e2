/** The commands for runs and their logs. */
@NullMarked
package dev.belfry.server.cli.run;

import org.jspecify.annotations.NullMarked;
