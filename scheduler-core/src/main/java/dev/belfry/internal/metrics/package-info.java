/** The Micrometer meters that the server, the starter and embedded nodes publish. */
@NullMarked
package dev.belfry.internal.metrics;

import org.jspecify.annotations.NullMarked;
