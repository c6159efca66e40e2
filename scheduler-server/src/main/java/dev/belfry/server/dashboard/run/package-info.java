/** The run list and the run page. */
@NullMarked
package dev.belfry.server.dashboard.run;

import org.jspecify.annotations.NullMarked;
