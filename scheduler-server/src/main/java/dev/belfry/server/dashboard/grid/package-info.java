/** The grid of jobs by business date. */
@NullMarked
package dev.belfry.server.dashboard.grid;

import org.jspecify.annotations.NullMarked;
