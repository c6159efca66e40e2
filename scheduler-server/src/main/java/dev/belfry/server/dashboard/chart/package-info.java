/** The data behind the charts. */
@NullMarked
package dev.belfry.server.dashboard.chart;

import org.jspecify.annotations.NullMarked;
