/** The API that applications call: what Belfry adds to Quartz. */
@NullMarked
package dev.belfry;

import org.jspecify.annotations.NullMarked;
