/** Traces and metrics. Each class needs the optional library that it names. */
@NullMarked
package dev.belfry.telemetry;

import org.jspecify.annotations.NullMarked;
