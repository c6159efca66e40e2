/** Adjustments to Boot's own auto-configuration. */
@NullMarked
package dev.belfry.spring.internal.boot;

import org.jspecify.annotations.NullMarked;
